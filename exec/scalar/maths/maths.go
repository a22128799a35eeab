// Package maths declares the mathematical functions, random numbers, and series
// of numbers.
package maths

import (
	"slices"

	"github.com/embersql/ember/exec/function"
	"github.com/embersql/ember/exec/scalar"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/vector"
)

// Functions returns the family.
func Functions() []*function.Function {
	return slices.Concat(rounding(), powers(), trigonometry(), divisibility(), buckets(), randomNumbers(), series())
}

// The usual lists of arguments.
var (
	oneFloat    = scalar.Args{types.Float8}
	twoFloats   = scalar.Args{types.Float8, types.Float8}
	oneNumeric  = scalar.Args{types.Numeric}
	twoNumerics = scalar.Args{types.Numeric, types.Numeric}
)

func totalFloats(f func(dst, src []float64)) *function.Function {
	return scalar.Total(oneFloat, types.Float8, scalar.MapFloats(f))
}

func totalFloat(f func(float64) float64) *function.Function {
	return totalFloats(func(dst, src []float64) {
		for i, x := range src {
			dst[i] = f(x)
		}
	})
}

func partialFloat(f func(float64) (float64, error)) *function.Function {
	return scalar.Partial(oneFloat, types.Float8, func(c *function.Call, args []*vector.Vector) (_ *vector.Vector, err error) {
		out := vector.Alloc[float64](c.Arena, c.Len)
		for i, x := range args[0].Floats(c.Arena) {
			if out[i], err = f(x); err != nil {
				return nil, err
			}
		}
		return vector.FromFloats(c.Arena, c.Result, out), nil
	})
}
