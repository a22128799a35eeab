package eval

import (
	"math"

	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/internal/fastpath"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/vector"
)

// alignScales brings numerics to one scale, or fails and leaves them as they are.
func alignScales(a *vector.Arena, x, y *vector.Vector) (_, _ *vector.Vector, ok bool) {
	if x.Kind == vector.Bytes || y.Kind == vector.Bytes || y.Const && y.Scale > x.Scale {
		return x, y, false
	}
	scale := max(x.Scale, y.Scale)
	left, leftFits := x.Rescale(a, scale)
	right, rightFits := y.Rescale(a, scale)
	if !leftFits || !rightFits {
		return x, y, false
	}
	return left, right, true
}

// compareDecimals is compare for numerics that are not integers of one scale.
func compareDecimals(a *vector.Arena, mask vector.Bitmap, op expr.Op, x, y *vector.Vector) {
	if y.Const && x.Kind != vector.Bytes && x.Min > math.MinInt64 {
		compareToDecimal(mask, op, x, y.Decimal(0))
		return
	}
	unsettled := mask
	if fastpath.NumericShortcut.On() {
		const margin = 1e-14 // well above the estimates' errors
		unsettled = compareEstimates(a, mask, op, x.Estimates(a), y.Estimates(a), margin)
	}
	fails, y := failures(op), y.Expand(a)
	for _, row := range unsettled.Rows(a) {
		mask[row>>6] &^= 1 << (row & 63) & fails[1+x.Decimal(int(row)).Cmp(y.Decimal(int(row)))]
	}
}

// compareEstimates is compare for the rows whose sides differ by more than a share, margin,
// of the left. It returns the others, which stay in the mask. NaN settles nothing.
func compareEstimates(a *vector.Arena, mask vector.Bitmap, op expr.Op, lefts, rights []float64, margin float64) (unsettled vector.Bitmap) {
	fails, unsettled := failures(op), vector.NewBitmap(a, len(lefts))
	for _, row := range mask.Rows(a) {
		if difference := lefts[row] - rights[row]; math.Abs(difference) > margin*math.Abs(lefts[row]) {
			order := 1 - 2*int(math.Float64bits(difference)>>63)
			mask[row>>6] &^= 1 << (row & 63) & fails[1+order]
		} else {
			unsettled.Set(int(row))
		}
	}
	return unsettled
}

// compareToDecimal compares scaled integers with the nearest one not above y.
func compareToDecimal(mask vector.Bitmap, op expr.Op, x *vector.Vector, y types.Decimal) {
	scale, passes := int(x.Scale), outcomes(op)
	const below, above = 0, 2
	if y.Cmp(types.DecimalFromScaled(math.MaxInt64, scale)) > 0 {
		keepIf(mask, passes[below])
		return
	}
	if y.Cmp(types.DecimalFromScaled(-math.MaxInt64, scale)) < 0 {
		keepIf(mask, passes[above])
		return
	}
	truncated := y.Trunc(scale)
	floor, _ := truncated.Scaled()
	order := truncated.Cmp(y)
	if order > 0 {
		floor--
	}
	switch {
	case order == 0:
		compareToInt(mask, op, x, floor)
	case passes[below] == passes[above]:
		keepIf(mask, passes[below])
	case passes[below]:
		compareToInt(mask, expr.LessEqual, x, floor)
	default:
		compareToInt(mask, expr.Greater, x, floor)
	}
}

func keepIf(mask vector.Bitmap, keep bool) {
	if !keep {
		clear(mask)
	}
}
