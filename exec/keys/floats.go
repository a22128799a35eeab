package keys

import (
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/vector"
)

// Floats that are whole numbers, as floor makes the bins of a histogram, differ in their highest
// bits, but are few integers. A float therefore has two fields, of which it uses one:
// the integer that it equals, or its bits. A field takes no room while it is zero.

type floatKind uint8

const (
	unseenFloats floatKind = iota
	wholeFloats
	// anyFloats use only their bits, whole or not, which keeps them to one word.
	anyFloats
)

// splitFloats returns the two fields of some floats.
func (e *encoder) splitFloats(a *vector.Arena, v *vector.Vector) (wholes, others *vector.Vector) {
	zeros := zeroField(a, v.Len)
	if e.floats == anyFloats {
		return v.Comparable(a), zeros
	}
	integers, fractional := truncate(a, v)
	if fractional.Empty() {
		e.floats = wholeFloats
		return vector.FromInts(a, types.Int8, integers).WithValid(a, v.Valid), zeros
	}
	if e.floats == unseenFloats {
		e.floats = anyFloats
		return v.Comparable(a), zeros
	}
	all, bits := vector.Ints[int64](a, v.Comparable(a)), vector.Zeroed[int64](a, v.Len)
	for _, row := range fractional.Rows(a) {
		bits[row] = all[row]
	}
	return vector.FromInts(a, types.Int8, integers).WithValid(a, v.Valid), vector.FromInts(a, types.Int8, bits)
}

// truncate also returns the rows, NULLs aside, that equal no integer of 32 bits. Their integer is 0.
func truncate(a *vector.Arena, v *vector.Vector) (integers []int32, fractional vector.Bitmap) {
	floats := v.Floats(a)
	integers, fractional = vector.Alloc[int32](a, len(floats)), vector.NewBitmap(a, len(floats))
	for row, x := range floats {
		if integers[row] = int32(x); float64(integers[row]) != x {
			integers[row] = 0
			fractional.Set(row)
		}
	}
	return integers, vector.BothValid(a, fractional, v.Valid)
}
