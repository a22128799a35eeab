// Package expr defines typed scalar expressions: what the binder makes, the
// optimiser rewrites and package eval runs. Expressions are immutable, so trees
// may share them.
package expr

import (
	"github.com/embersql/ember/exec/function"
	"github.com/embersql/ember/sql/types"
)

// ColumnID identifies a column within one statement.
type ColumnID int32

// Op is the kind of an expression.
type Op uint8

// Operators that need special evaluation or that the optimiser reasons about
// have an Op of their own; everything else is a Call.
const (
	Column    Op = iota // the column with ID Column
	Constant            // Value
	Parameter           // $Index, from 1; replaced by a Constant before optimising
	Call                // Func(Args...)
	Relabel             // Args[0] as another type of the same encoding

	// Comparisons take two arguments of one type, or of any two integer types.
	Equal
	NotEqual
	Less
	LessEqual
	Greater
	GreaterEqual
	NotDistinct // IS NOT DISTINCT FROM

	In       // Args[0] IN (Args[1:]...), which are constants comparable with it
	IsNull   // Args[0] IS NULL
	And      // two or more arguments
	Or       // two or more arguments
	Not      // one argument
	Case     // condition, result, condition, result, ..., else
	Coalesce // one or more arguments

	// AnyElement and AllElements evaluate the boolean Args[1] for each element
	// of the array Args[0], bound to Column, and combine as Or and And do.
	AnyElement
	AllElements
	// Let is Args[1] with Column bound to Args[0], which is evaluated once.
	Let

	// Subqueries may refer to the columns of the queries around them. The
	// optimiser turns them all into joins.
	ScalarSubquery // the only column of Subquery's at most one row
	Exists         // whether Subquery has a row
	AnyRow         // the Or, over Subquery's rows, of the boolean Args[0]
)

// Expr is a node of an expression tree. Its Op says which members are in use.
type Expr struct {
	Op   Op
	Type types.Type
	Args []*Expr

	Column   ColumnID
	Value    types.Value
	Index    int
	Func     *function.Function
	Subquery Subquery
}

// Subquery is a plan inside an expression: a plan.Node, which lies above this package.
type Subquery interface {
	IsPlan()
}

// The boolean constants.
var (
	True  = Const(types.Bool, types.BoolValue(true))
	False = Const(types.Bool, types.BoolValue(false))
)

// Ref returns a reference to a column.
func Ref(id ColumnID, t types.Type) *Expr { return &Expr{Op: Column, Type: t, Column: id} }

// Const returns a constant.
func Const(t types.Type, value types.Value) *Expr { return &Expr{Op: Constant, Type: t, Value: value} }

// Apply returns a call whose result has type t.
func Apply(f *function.Function, t types.Type, args ...*Expr) *Expr {
	return &Expr{Op: Call, Type: t, Func: f, Args: args}
}

// Predicate returns a boolean expression.
func Predicate(op Op, args ...*Expr) *Expr { return &Expr{Op: op, Type: types.Bool, Args: args} }

// IsOrdering reports whether op is one of =, <>, <, <=, > and >=.
func (op Op) IsOrdering() bool { return op >= Equal && op <= GreaterEqual }

// Mirror returns the comparison that holds with the arguments swapped.
func (op Op) Mirror() Op {
	switch op {
	case Less:
		return Greater
	case LessEqual:
		return GreaterEqual
	case Greater:
		return Less
	case GreaterEqual:
		return LessEqual
	default:
		return op
	}
}

var opposites = map[Op]Op{
	Equal: NotEqual, NotEqual: Equal,
	Less: GreaterEqual, GreaterEqual: Less,
	Greater: LessEqual, LessEqual: Greater,
	And: Or, Or: And,
}

// Opposite returns the comparison that is true where op is false, or the connective
// that is so for negated terms.
func (op Op) Opposite() Op { return opposites[op] }

// IsEquality reports whether op is = or IS NOT DISTINCT FROM.
func (op Op) IsEquality() bool { return op == Equal || op == NotDistinct }
