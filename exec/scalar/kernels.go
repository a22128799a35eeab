package scalar

import (
	"github.com/embersql/ember/exec/function"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/vector"
)

// Map1 makes a kernel of a function that cannot fail.
func Map1[A, R Value](f func(A) R) function.Kernel {
	return func(c *function.Call, args []*vector.Vector) (*vector.Vector, error) {
		x := Read[A](c.Arena, args[0])
		return Rows(c, func(row int) (R, error) { return f(x(row)), nil })
	}
}

// Map2 is Map1 for two arguments.
func Map2[A, B, R Value](f func(A, B) R) function.Kernel {
	return func(c *function.Call, args []*vector.Vector) (*vector.Vector, error) {
		x, y := Read[A](c.Arena, args[0]), Read[B](c.Arena, args[1])
		return Rows(c, func(row int) (R, error) { return f(x(row), y(row)), nil })
	}
}

// MapFloats is Map1 for a function of whole vectors of floats, which saves three calls for each row.
func MapFloats(f func(dst, src []float64)) function.Kernel {
	return func(c *function.Call, args []*vector.Vector) (*vector.Vector, error) {
		out := vector.Alloc[float64](c.Arena, c.Len)
		f(out, args[0].Floats(c.Arena))
		return vector.FromFloats(c.Arena, c.Result, out), nil
	}
}

// Try1 makes a kernel of a function that may fail, or return ErrNull.
func Try1[A, R Value](f func(A) (R, error)) function.Kernel {
	return func(c *function.Call, args []*vector.Vector) (*vector.Vector, error) {
		x := Read[A](c.Arena, args[0])
		return Rows(c, func(row int) (R, error) { return f(x(row)) })
	}
}

// Try2 is Try1 for two arguments.
func Try2[A, B, R Value](f func(A, B) (R, error)) function.Kernel {
	return func(c *function.Call, args []*vector.Vector) (*vector.Vector, error) {
		x, y := Read[A](c.Arena, args[0]), Read[B](c.Arena, args[1])
		return Rows(c, func(row int) (R, error) { return f(x(row), y(row)) })
	}
}

// Try3 is Try1 for three arguments.
func Try3[A, B, C, R Value](f func(A, B, C) (R, error)) function.Kernel {
	return func(c *function.Call, args []*vector.Vector) (*vector.Vector, error) {
		x, y, z := Read[A](c.Arena, args[0]), Read[B](c.Arena, args[1]), Read[C](c.Arena, args[2])
		return Rows(c, func(row int) (R, error) { return f(x(row), y(row), z(row)) })
	}
}

// Try4 is Try1 for four arguments.
func Try4[A, B, C, D, R Value](f func(A, B, C, D) (R, error)) function.Kernel {
	return func(c *function.Call, args []*vector.Vector) (*vector.Vector, error) {
		w, x := Read[A](c.Arena, args[0]), Read[B](c.Arena, args[1])
		y, z := Read[C](c.Arena, args[2]), Read[D](c.Arena, args[3])
		return Rows(c, func(row int) (R, error) { return f(w(row), x(row), y(row), z(row)) })
	}
}

// Build1 makes a kernel of a function that appends its result to its first argument.
func Build1[A Value](f func([]byte, A) ([]byte, error)) function.Kernel {
	return func(c *function.Call, args []*vector.Vector) (*vector.Vector, error) {
		x := Read[A](c.Arena, args[0])
		return BuildRows(c, args, func(dst []byte, row int) ([]byte, error) { return f(dst, x(row)) })
	}
}

// Build2 is Build1 for two arguments.
func Build2[A, B Value](f func([]byte, A, B) ([]byte, error)) function.Kernel {
	return func(c *function.Call, args []*vector.Vector) (*vector.Vector, error) {
		x, y := Read[A](c.Arena, args[0]), Read[B](c.Arena, args[1])
		return BuildRows(c, args, func(dst []byte, row int) ([]byte, error) { return f(dst, x(row), y(row)) })
	}
}

// Build3 is Build1 for three arguments.
func Build3[A, B, C Value](f func([]byte, A, B, C) ([]byte, error)) function.Kernel {
	return func(c *function.Call, args []*vector.Vector) (*vector.Vector, error) {
		x, y, z := Read[A](c.Arena, args[0]), Read[B](c.Arena, args[1]), Read[C](c.Arena, args[2])
		return BuildRows(c, args, func(dst []byte, row int) ([]byte, error) { return f(dst, x(row), y(row), z(row)) })
	}
}

// Build4 is Build1 for four arguments.
func Build4[A, B, C, D Value](f func([]byte, A, B, C, D) ([]byte, error)) function.Kernel {
	return func(c *function.Call, args []*vector.Vector) (*vector.Vector, error) {
		w, x := Read[A](c.Arena, args[0]), Read[B](c.Arena, args[1])
		y, z := Read[C](c.Arena, args[2]), Read[D](c.Arena, args[3])
		return BuildRows(c, args, func(dst []byte, row int) ([]byte, error) { return f(dst, w(row), x(row), y(row), z(row)) })
	}
}

// Identity is the kernel whose result is its first argument.
func Identity(c *function.Call, args []*vector.Vector) (*vector.Vector, error) {
	return args[0].WithType(c.Arena, c.Result), nil
}

// Constant makes the kernel of a function that always has one result.
func Constant(value types.Value) function.Kernel {
	return func(c *function.Call, _ []*vector.Vector) (*vector.Vector, error) {
		return vector.Constant(c.Arena, c.Result, value, c.Len), nil
	}
}
