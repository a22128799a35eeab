package eval

import (
	"math"
	"slices"

	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/simd"
	"github.com/embersql/ember/storage/source"
	"github.com/embersql/ember/storage/vector"
)

// This file compares numeric quotients, as in sum(a) / sum(b) > 0.5, mostly without their
// digits. An estimate is a float close to a numeric, or NaN. Products and quotients of estimates
// stay close, which sums would not. A quotient's own rounding is to 16 digits or more.

// estimatedComparison settles the rows whose sides are clearly apart, and leaves the rest, with
// their NULLs and errors, to the exact test.
type estimatedComparison struct {
	op          expr.Op
	left, right value
	exact       test
}

func (t *estimatedComparison) narrow(a *vector.Arena, in source.Chunk, mask vector.Bitmap) (vector.Bitmap, error) {
	x, y, err := evalPair(a, in, t.left, t.right)
	if err != nil {
		return nil, err
	}
	const margin = 1e-10 // above the errors of the deepest expression
	unsettled := compareEstimates(a, mask, t.op, x.Floats(a), y.Floats(a), margin)
	mask.AndNot(unsettled)
	nulls, err := t.exact.narrow(a, in, unsettled)
	mask.Or(unsettled)
	return nulls, err
}

func isNumericCall(e *expr.Expr, name string) bool {
	return e.Op == expr.Call && e.Func.Name == name && len(e.Args) == 2 && e.Args[0].Type == types.Numeric && e.Args[1].Type == types.Numeric
}

// hidesQuotient reports whether estimating e would spare a division.
func hidesQuotient(e *expr.Expr) bool {
	return isNumericCall(e, "/") || e.Type == types.Numeric && (e.Op == expr.Case || isNumericCall(e, "*")) && slices.ContainsFunc(e.Args, hidesQuotient)
}

// estimate compiles a numeric expression to its estimates.
func (c *compiler) estimate(e *expr.Expr) value {
	switch {
	case isNumericCall(e, "*"):
		return &combinedEstimates{simd.MulFloats, c.estimate(e.Args[0]), c.estimate(e.Args[1])}
	case isNumericCall(e, "/"):
		return &combinedEstimates{simd.DivFloats, c.estimate(e.Args[0]), c.estimate(e.Args[1])}
	case e.Op == expr.Case:
		return c.caseOf(e, types.Float8, (*compiler).estimate)
	default:
		return estimates{c.value(e)}
	}
}

type estimates struct{ of value }

func (e estimates) eval(a *vector.Arena, in source.Chunk) (*vector.Vector, error) {
	v, err := e.of.eval(a, in)
	if err != nil {
		return nil, err
	}
	floats := v.Estimates(a)
	for _, row := range v.NullRows(a).Rows(a) {
		floats[row] = math.NaN()
	}
	return moderated(a, floats), nil
}

type combinedEstimates struct {
	combine     func(dst, x, y []float64)
	left, right value
}

func (e *combinedEstimates) eval(a *vector.Arena, in source.Chunk) (*vector.Vector, error) {
	x, y, err := evalPair(a, in, e.left, e.right)
	if err != nil {
		return nil, err
	}
	floats := vector.Alloc[float64](a, in.Len())
	e.combine(floats, x.Floats(a), y.Floats(a))
	return moderated(a, floats), nil
}

// moderated gives up on the floats that the next step might overflow or underflow, and so on a division by zero.
func moderated(a *vector.Arena, floats []float64) *vector.Vector {
	const most = 1e100
	for row, x := range floats {
		if size := math.Abs(x); size > most || size < 1/most && x != 0 {
			floats[row] = math.NaN()
		}
	}
	return vector.FromFloats(a, types.Float8, floats)
}
