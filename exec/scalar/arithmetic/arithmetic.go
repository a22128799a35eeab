// Package arithmetic declares the arithmetic and bitwise operators of numbers.
//
// Integers and scaled numerics first work out their result's bounds from their
// operands'. If those rule overflow out, the loop runs unchecked in the narrowest
// kind that holds the result. Only then come, in turn, exact bounds, a checked
// loop, and a numeric's exact form.
package arithmetic

import (
	"slices"

	"github.com/embersql/ember/exec/function"
	"github.com/embersql/ember/exec/scalar"
	"github.com/embersql/ember/sql/types"
)

var decimalOperations = [...]func(x, y types.Decimal) (types.Decimal, error){
	add:      func(x, y types.Decimal) (types.Decimal, error) { return x.Add(y), nil },
	subtract: func(x, y types.Decimal) (types.Decimal, error) { return x.Sub(y), nil },
	multiply: types.Decimal.Mul,
}

// Functions returns the family.
func Functions() []*function.Function {
	return slices.Concat(
		scalar.Define("+", "Adds.", ring(add, addFloats)...),
		scalar.Define("-", "Subtracts.", ring(subtract, subtractFloats)...),
		scalar.Define("*", "Multiplies.", ring(multiply, multiplyFloats)...),
		scalar.Define("/", "Divides; integers round towards zero.", division()...),
		scalar.Define("%", "Returns the remainder, which has the dividend's sign.", modulo()...),
		scalar.Define("mod", "The same as `%`.", modulo()...),
		scalar.Define("+", "Returns its operand.", prefix(scalar.Identity, scalar.Identity)...),
		scalar.Define("-", "Negates.", prefix(negateExact, negateFloats)...),
		scalar.Define("abs", "Returns the absolute value.", prefix(absExact, absFloats)...),
		scalar.Define("@", "The same as `abs`.", prefix(absExact, absFloats)...),
		bitwise(),
	)
}

var numerics = scalar.Args{types.Numeric, types.Numeric}

// ring declares +, - or *. Numerics count as never failing, since they overflow
// only past 131,072 digits.
func ring(exact operator, floats floatOperator) []*function.Function {
	return append(slices.Concat(pairs(scalar.Integers, exact.kernel), pairs(scalar.Floats, floats.kernel)),
		scalar.Total(numerics, types.Numeric, exact.kernel))
}

func division() []*function.Function {
	return append(pairs(scalar.Floats, divideFloats.kernel), divisions(pairs(scalar.Integers, divideIntegers), divideNumerics)...)
}

func modulo() []*function.Function {
	return divisions(scalar.ForTypes(scalar.Integers, func(t types.Type) *function.Function {
		return scalar.Partial(scalar.Args{t, t}, t, moduloIntegers)
	}), moduloNumerics)
}

// divisions adds the numeric signature, and marks all as safe with a positive divisor.
func divisions(integers []*function.Function, ofNumerics function.Kernel) []*function.Function {
	for _, f := range integers {
		f.SafeWith = func(divisor []types.Value) bool { return divisor[0].Int > 0 }
	}
	return append(integers, scalar.SafeWith(scalar.Costly(scalar.Partial(numerics, types.Numeric, ofNumerics)),
		func(divisor []types.Value) bool { return types.DecodeDecimal([]byte(divisor[0].Bytes)).Sign() > 0 }))
}

// pairs declares an operator between any two types of a family, narrowest first.
func pairs(family []types.Type, kernel function.Kernel) []*function.Function {
	var signatures []*function.Function
	for i, left := range family {
		for j, right := range family {
			signatures = append(signatures, scalar.Partial(scalar.Args{left, right}, family[max(i, j)], kernel))
		}
	}
	return signatures
}

func prefix(exact, floats function.Kernel) []*function.Function {
	return scalar.ForTypes(scalar.Numbers, func(t types.Type) *function.Function {
		switch {
		case t.IsInteger():
			return scalar.Partial(scalar.Args{t}, t, exact)
		case t == types.Numeric:
			return scalar.Total(scalar.Args{t}, t, exact)
		}
		return scalar.Total(scalar.Args{t}, t, floats)
	})
}
