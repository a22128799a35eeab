package arithmetic

import (
	"math"

	"github.com/embersql/ember/exec/function"
	"github.com/embersql/ember/exec/scalar"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/vector"
)

func negateExact(c *function.Call, args []*vector.Vector) (*vector.Vector, error) {
	zero := vector.FromBoundedInts(c.Arena, c.Result, vector.Zeroed[int8](c.Arena, 1), 0, 0)
	zero.Const, zero.Len = true, c.Len
	return subtract.kernel(c, []*vector.Vector{zero, args[0]})
}

var absFloats = scalar.MapFloats(func(dst, src []float64) {
	for i, x := range src {
		dst[i] = math.Abs(x)
	}
})

var negateFloats = scalar.MapFloats(func(dst, src []float64) {
	for i, x := range src {
		dst[i] = -x
	}
})

func absExact(c *function.Call, args []*vector.Vector) (*vector.Vector, error) {
	x := args[0].Expand(c.Arena)
	if x.Kind != vector.Bytes && x.Min >= 0 {
		return x, nil
	}
	least, _ := scalar.Limits(c.Result)
	if x.Kind == vector.Bytes || x.Min <= least && x.Tighten(c.Arena).Min == least {
		if c.Result != types.Numeric {
			return nil, scalar.OutOfRange(c.Result)
		}
		return scalar.Map1(types.Decimal.Abs)(c, args)
	}
	magnitudes := vector.Alloc[int64](c.Arena, c.Len)
	for i, element := range elements(magnitudes, x) {
		magnitudes[i] = max(element, -element)
	}
	out := vector.FromInts(c.Arena, c.Result, magnitudes)
	out.Scale, out.Shown = x.Scale, x.Shown
	return out.Narrow(c.Arena), nil
}
