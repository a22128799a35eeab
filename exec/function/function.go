// Package function declares SQL functions, operators and casts, and resolves
// calls to them. Each is declared once, in a Table that feeds the binder,
// constant folding, the catalog and the reference page.
package function

import (
	"context"
	"math/rand/v2"

	"github.com/embersql/ember/exec/sparksql"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/vector"
)

// Volatility says when a call may be replaced by an earlier result.
type Volatility uint8

const (
	// Immutable results depend on the arguments alone.
	Immutable Volatility = iota
	// Stable results also depend on the Env, which is fixed for a statement.
	Stable
	// Volatile calls are never folded, duplicated, dropped or moved.
	Volatile
)

// Function is one signature of a function or operator. Exactly one of Kernel,
// NewKernel, Aggregate, Window and Generator is set.
type Function struct {
	// Name is the function's name or the operator's symbol.
	Name string
	Args []types.Type
	// Variadic lets the last argument repeat.
	Variadic bool
	// ArgNames, if set, lets a call name its arguments.
	ArgNames []string
	// Defaults are the values of the last arguments, for calls that omit them.
	Defaults []types.Value
	Result   types.Type
	// Cast, if set, makes this the cast from Args[0] to Result. The cast of a type
	// to itself applies a modifier, and that of Any to Any goes by way of text.
	// Any other that has a second argument gets the result's typmod in it.
	Cast Context
	// Doc is one sentence for the reference page.
	Doc string

	Volatility Volatility
	// Momentary marks a Stable function that reads more than the settings of
	// Env.Style: the clock, the session or the catalog. No later statement reuses its results.
	Momentary bool
	// SeesNulls passes NULL arguments on. Otherwise a NULL argument makes a
	// scalar's result NULL and a generator's empty, and an aggregate skips the row.
	SeesNulls bool
	// NeverFails promises that no argument raises an error, so the planner may
	// evaluate the call on rows that the statement would not have. It need not hold
	// at the very ends of a type's range, so CASE and FILTER do not rely on it.
	NeverFails bool
	// Costly marks a function that takes far longer for a row than leaving the row out does.
	Costly bool
	// SafeWith, if set, reports whether that promise holds for a call whose
	// arguments, but for the one at position Subject, are these constants.
	SafeWith func(constants []types.Value) bool
	Subject  int

	Kernel Kernel
	// NewKernel makes a kernel for one call site, in one task at a time, which may
	// therefore keep state such as a compiled pattern.
	NewKernel func() Kernel
	Aggregate *Aggregate
	Window    Window
	Generator *Generator

	// Spark, if set, writes a call for a Spark cluster to compute.
	Spark sparksql.Form
}

// Instantiate returns a scalar function's kernel for one call site, in one task at a time.
func (f *Function) Instantiate() Kernel {
	if f.NewKernel != nil {
		return f.NewKernel()
	}
	return f.Kernel
}

// Kernel computes a scalar function over c.Len rows. Arguments come in any form,
// and have no NULLs unless the function SeesNulls. The result has type c.Result
// and may have NULLs.
type Kernel func(c *Call, args []*vector.Vector) (*vector.Vector, error)

// Call is what a kernel knows of its call.
type Call struct {
	*Env
	Arena *vector.Arena
	Len   int
	// Result is the result's type, with pseudo-types resolved.
	Result types.Type
}

// Env is the part of a statement's surroundings that functions may depend on.
type Env struct {
	// Context ends when the statement is cancelled. The engine's own functions
	// also find their session and task through it.
	Context context.Context
	Style   types.Style
	// Random is seeded by RDD and partition, so a recomputed partition repeats.
	Random *rand.Rand
	// MaxGrowth, unless 0, bounds how many more bytes one call may return than it was given.
	MaxGrowth int
	// Ledger, if set, takes what accumulate() adds in place of the running
	// statement. A cache sets it, since any statement may recompute its rows.
	Ledger Ledger
}

// Ledger keeps accounts of named accumulators.
type Ledger interface {
	Add(ctx context.Context, name string, n int64) error
}

// Generator is a set-returning function.
type Generator struct {
	// Fields names the columns of a function that returns several.
	Fields []types.Field
	// Open starts the set for one row of arguments, of the given types. Each
	// call of next returns up to limit more rows, as columns, or nil at the end.
	Open func(c *Call, argTypes []types.Type, args []types.Value) (next func(limit int) ([]*vector.Vector, error), err error)
	// Flatten stands in for Open where a set is no larger than its arguments. Beside
	// Open it is a shortcut, and may decline by returning no columns.
	Flatten Flatten
	// WithColumns stands in for all the above where the call lists the columns.
	// It returns the function that gives those.
	WithColumns func(fields []types.Field) *Function
}

// Flatten returns the sets of c.Len rows end to end, and the size of each. The
// arguments may have NULLs.
type Flatten func(c *Call, args []*vector.Vector) (columns []*vector.Vector, counts []int32, err error)
