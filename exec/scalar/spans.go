package scalar

import (
	"unsafe"

	"github.com/embersql/ember/exec/function"
	"github.com/embersql/ember/storage/vector"
)

// Cut returns part of each row of v without copying it. The function takes a
// row's bytes and returns a slice of them.
func Cut(c *function.Call, v *vector.Vector, part func(whole []byte, row int) ([]byte, error)) (*vector.Vector, error) {
	v = v.Fetched(c.Arena)
	starts, ends := vector.Zeroed[uint32](c.Arena, c.Len), vector.Zeroed[uint32](c.Arena, c.Len)
	var valid vector.Bitmap
	for row := range starts {
		kept, err := part(v.Span(row), row)
		switch {
		case err != nil:
			if valid, err = markNull(c, valid, row, err); err != nil {
				return nil, err
			}
		case len(kept) > 0:
			starts[row] = uint32(uintptr(unsafe.Pointer(&kept[0])) - uintptr(unsafe.Pointer(&v.Heap[0])))
			ends[row] = starts[row] + uint32(len(kept))
		}
	}
	return withValid(vector.FromSpans(c.Arena, c.Result, starts, ends, v.Heap), valid, nil)
}

// Cut1 makes a kernel of a function that returns a slice of its argument.
func Cut1(part func([]byte) []byte) function.Kernel {
	return func(c *function.Call, args []*vector.Vector) (*vector.Vector, error) {
		return Cut(c, args[0], func(whole []byte, _ int) ([]byte, error) { return part(whole), nil })
	}
}

// Cut2 is Cut1 for two arguments.
func Cut2[B Value](part func([]byte, B) []byte) function.Kernel {
	return func(c *function.Call, args []*vector.Vector) (*vector.Vector, error) {
		y := Read[B](c.Arena, args[1])
		return Cut(c, args[0], func(whole []byte, row int) ([]byte, error) { return part(whole, y(row)), nil })
	}
}

// Cut3 is Cut1 for three arguments, and a function that may fail.
func Cut3[B, C Value](part func([]byte, B, C) ([]byte, error)) function.Kernel {
	return func(c *function.Call, args []*vector.Vector) (*vector.Vector, error) {
		y, z := Read[B](c.Arena, args[1]), Read[C](c.Arena, args[2])
		return Cut(c, args[0], func(whole []byte, row int) ([]byte, error) { return part(whole, y(row), z(row)) })
	}
}
