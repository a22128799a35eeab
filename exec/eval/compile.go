package eval

import (
	"fmt"
	"slices"

	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/exec/function"
	"github.com/embersql/ember/internal/fastpath"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/vector"
)

type compiler struct {
	env    *function.Env
	layout []expr.ColumnID
	// calls holds the calls that run on every row, to be computed once each. It
	// is nil in the parts that run on only some.
	calls map[*function.Function][]*sharedValue
	// inEntries is set below a node that evaluates per dictionary entry.
	inEntries bool
	// inEstimate is set below a comparison that is compiled twice, so that nesting does not double it again.
	inEstimate bool
}

// nullMode says whether a test's caller tells NULL from false.
type nullMode bool

const (
	ignoreNulls nullMode = false
	trackNulls  nullMode = true
)

// partial returns the compiler for a part that runs on a subset of the rows.
func (c compiler) partial() *compiler {
	c.calls = nil
	return &c
}

func (c *compiler) position(id expr.ColumnID) int {
	i := slices.Index(c.layout, id)
	if i < 0 {
		panic(fmt.Sprintf("eval: column %d is not in the input", id))
	}
	return i
}

func (c *compiler) values(exprs []*expr.Expr) []value {
	values := make([]value, len(exprs))
	for i, e := range exprs {
		values[i] = c.value(e)
	}
	return values
}

func (c *compiler) value(e *expr.Expr) value {
	if id, ok := c.soleCodedColumn(e); ok {
		return &perEntryValue{column: c.position(id), inner: c.entries(id).value(e)}
	}
	switch e.Op {
	case expr.Column:
		return column(c.position(e.Column))
	case expr.Constant:
		return &constant{typ: e.Type, one: vector.Constant(nil, e.Type, e.Value, 1)}
	case expr.Relabel:
		return &relabel{typ: e.Type, arg: c.value(e.Args[0])}
	case expr.Call:
		return c.sharedCall(e)
	case expr.Let:
		return &let{bound: c.value(e.Args[0]), body: c.binding(e.Column).value(e.Args[1])}
	case expr.Case:
		return c.caseOf(e, e.Type, (*compiler).value)
	case expr.Coalesce:
		return &coalesce{typ: e.Type, args: c.partial().values(e.Args)}
	default:
		return truth{c.test(e, trackNulls)}
	}
}

func (c *compiler) sharedCall(e *expr.Expr) value {
	// Past this many calls of one function, searching costs more than it saves.
	const searched = 64
	known := c.calls[e.Func]
	if c.calls == nil || len(known) > searched || e.Volatile() {
		return newCall(c.env, e, c.values(e.Args))
	}
	if i := slices.IndexFunc(known, func(s *sharedValue) bool { return expr.Same(s.expr, e) }); i >= 0 {
		return known[i]
	}
	shared := &sharedValue{expr: e, inner: newCall(c.env, e, c.values(e.Args))}
	c.calls[e.Func] = append(c.calls[e.Func], shared)
	return shared
}

func (c *compiler) test(e *expr.Expr, mode nullMode) test {
	if id, ok := c.soleCodedColumn(e); ok && e.Op != expr.IsNull {
		return &perEntryTest{column: c.position(id), inner: c.entries(id).guarded(e, mode), mode: mode}
	}
	switch e.Op {
	case expr.Equal, expr.NotEqual, expr.Less, expr.LessEqual, expr.Greater, expr.GreaterEqual:
		return c.comparison(e)
	case expr.NotDistinct:
		return &notDistinct{left: c.value(e.Args[0]), right: c.value(e.Args[1])}
	case expr.In:
		return newInList(c.value(e.Args[0]), e.Args[0].Type, e.Args[1:])
	case expr.IsNull:
		return isNull{c.value(e.Args[0])}
	case expr.Not:
		return negation{c.test(e.Args[0], trackNulls)}
	case expr.And:
		return &conjunction{terms: c.terms(e.Args, mode), mode: mode}
	case expr.Or:
		return disjunction(c.terms(e.Args, mode))
	case expr.AnyElement, expr.AllElements:
		return c.quantifier(e)
	case expr.Column, expr.Constant, expr.Relabel, expr.Call, expr.Let, expr.Case, expr.Coalesce:
		return isTrue{c.value(e)}
	default:
		panic(fmt.Sprintf("eval: operator %d was left in the plan", e.Op))
	}
}

func (c *compiler) comparison(e *expr.Expr) test {
	exact := func(c *compiler) test {
		return &comparison{op: e.Op, left: c.value(e.Args[0]), right: c.value(e.Args[1])}
	}
	if c.inEstimate || !slices.ContainsFunc(e.Args, hidesQuotient) || e.Volatile() || !fastpath.EstimatedQuotients.On() {
		return exact(c)
	}
	twice := *c
	twice.inEstimate = true
	return &estimatedComparison{op: e.Op, left: twice.estimate(e.Args[0]), right: twice.estimate(e.Args[1]), exact: &guard{inner: exact(twice.partial()), below: 1}}
}

// terms compiles the arguments of an AND or OR. The cheap ones go first, to
// spare the others rows; they cannot fail, so no new error comes of it.
func (c *compiler) terms(args []*expr.Expr, mode nullMode) []test {
	var cheap, dear []test
	for _, arg := range args {
		if t := c.partial().guarded(arg, mode); isCheap(arg) {
			cheap = append(cheap, t)
		} else {
			dear = append(dear, t)
		}
	}
	return append(cheap, dear...)
}

// guarded compiles a test that may be given a mask with few rows left.
func (c *compiler) guarded(e *expr.Expr, mode nullMode) test {
	t := c.partial().test(e, mode)
	switch t.(type) {
	case *conjunction, disjunction:
		return t
	case *perEntryTest:
		return &guard{inner: t, below: cheapDensity}
	}
	switch {
	case e.MayFail() || e.Volatile():
		return &guard{inner: t, below: 1}
	case isCheap(e):
		return &guard{inner: t, below: cheapDensity}
	default:
		return &guard{inner: t, below: dearDensity}
	}
}

// isCheap reports whether e only compares fixed-width columns and constants.
func isCheap(e *expr.Expr) bool {
	return !e.Contains(func(e *expr.Expr) bool {
		return e.Op == expr.Call || e.Op == expr.Case || e.Op == expr.Coalesce || mayBeCoded(e.Type)
	})
}

func mayBeCoded(t types.Type) bool { return t.Class() == types.BytesClass && t != types.Numeric }

// soleCodedColumn reports whether e is a function of just one column, and that
// column may come dictionary-coded.
func (c *compiler) soleCodedColumn(e *expr.Expr) (id expr.ColumnID, ok bool) {
	if c.inEntries || e.Op == expr.Column || e.Op == expr.Relabel {
		return 0, false
	}
	unsuited := e.Contains(func(e *expr.Expr) bool {
		if e.Op != expr.Column {
			return e.Column != 0 || e.Op == expr.Call && e.Func.Volatility == function.Volatile
		}
		if !ok {
			id, ok = e.Column, true
		}
		return e.Column != id || !mayBeCoded(e.Type)
	})
	return id, ok && !unsuited
}

func (c *compiler) entries(id expr.ColumnID) *compiler {
	return &compiler{env: c.env, layout: []expr.ColumnID{id}, inEntries: true}
}
