package scalar

import (
	"unsafe"

	"github.com/embersql/ember/exec/function"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/vector"
)

// Read returns a function that reads the rows of a vector in any form.
func Read[T Value](a *vector.Arena, v *vector.Vector) func(row int) T {
	if v.Const {
		only := Read[T](a, v.Slice(a, 0, 1).Expand(a))(0)
		return func(int) T { return only }
	}
	var read func(int) T
	switch read := any(&read).(type) {
	case *func(int) int64:
		ints := vector.Ints[int64](a, v)
		*read = func(row int) int64 { return ints[row] }
	case *func(int) bool:
		flags := vector.Ints[int8](a, v)
		*read = func(row int) bool { return flags[row] != 0 }
	case *func(int) float64:
		floats := v.Floats(a)
		*read = func(row int) float64 { return floats[row] }
	case *func(int) []byte:
		*read = v.Fetched(a).Span
	case *func(int) string:
		spans := v.Fetched(a)
		*read = func(row int) string { return View(spans.Span(row)) }
	case *func(int) types.Decimal:
		*read = readDecimals(a, v)
	case *func(int) types.Value:
		*read = readValues(a, v)
	}
	return read
}

// ReadInts returns every row of each of some integer arguments.
func ReadInts(c *function.Call, args []*vector.Vector) [][]int64 {
	columns := make([][]int64, len(args))
	for i, arg := range args {
		columns[i] = vector.Ints[int64](c.Arena, arg)
	}
	return columns
}

// ReadAll is Read for a row of all the arguments. Every call returns the same
// slice, which the caller must not change.
func ReadAll(a *vector.Arena, args []*vector.Vector) func(row int) []types.Value {
	values, varying := make([]types.Value, len(args)), make([]*vector.Vector, len(args))
	for i, arg := range args {
		switch {
		case arg.Const:
			values[i] = Read[types.Value](a, arg)(0)
		case arg.Type.Class() == types.BytesClass:
			varying[i] = arg.Spans(a)
		default:
			varying[i] = arg
		}
	}
	return func(row int) []types.Value {
		// Setting one member is several times as fast as copying a whole Value.
		for i, v := range varying {
			switch value := &values[i]; {
			case v == nil:
			case v.IsNull(row):
				*value = types.Null
			case v.Kind == vector.Bytes:
				value.Null, value.Bytes = false, View(v.Span(row))
			case v.Kind == vector.Float64:
				value.Null, value.Float = false, vector.Elements[float64](v)[row]
			default:
				value.Null, value.Int = false, v.Int(row)
			}
		}
		return values
	}
}

func readValues(a *vector.Arena, v *vector.Vector) func(int) types.Value {
	if v.Type.Class() != types.BytesClass {
		return v.Value
	}
	spans := v.Spans(a)
	return func(row int) types.Value {
		if spans.IsNull(row) {
			return types.Null
		}
		return types.View(spans.Span(row))
	}
}

func readDecimals(a *vector.Arena, v *vector.Vector) func(int) types.Decimal {
	if v = v.Expand(a); v.Kind == vector.Bytes {
		return func(row int) types.Decimal { return types.DecodeDecimal(v.Span(row)) }
	}
	ints := vector.Ints[int64](a, v)
	return func(row int) types.Decimal { return v.Displayed(ints[row], row) }
}

// View returns bytes as a string without copying them.
func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
