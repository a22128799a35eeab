package vector

import (
	"runtime"

	"github.com/embersql/ember/storage/simd"
)

// Expand returns v with an element stored for every row.
func (v *Vector) Expand(a *Arena) *Vector {
	if !v.Const {
		return v
	}
	return Take(a, v, Zeroed[int32](a, v.Len))
}

// Repeat returns the first row of v, which is not NULL, as a constant of n rows.
func (v *Vector) Repeat(a *Arena, n int) *Vector {
	out := a.New(*v.Slice(a, 0, 1))
	if v.Dict != nil {
		out = out.Spans(a)
	}
	out.Const, out.Len, out.Valid = true, n, nil
	return out
}

// Ints returns the integer elements of every row as T, which must hold the
// bounds. The result may be the vector's own buffer.
func Ints[T simd.Integer](a *Arena, v *Vector) []T {
	if v.Kind == kindOf[T]() && !v.Const {
		return Elements[T](v)
	}
	out := Alloc[T](a, v.Len)
	CopyInts(out, v)
	return out
}

// CopyInts writes the integer elements of every row to dst.
func CopyInts[T simd.Integer](dst []T, v *Vector) {
	switch {
	case v.Const:
		simd.Fill(dst[:v.Len], T(v.Int(0)))
	case v.Kind == kindOf[T]():
		copy(dst, Elements[T](v))
	case v.Kind == Int8:
		simd.Convert(dst, Elements[int8](v))
	case v.Kind == Int16:
		simd.Convert(dst, Elements[int16](v))
	case v.Kind == Int32:
		simd.Convert(dst, Elements[int32](v))
	default:
		simd.Convert(dst, Elements[int64](v))
	}
}

// copyInts is CopyInts for a kind chosen at run time.
func copyInts(dst []byte, kind Kind, v *Vector) {
	switch kind {
	case Int8:
		CopyInts(Cast[int8](dst), v)
	case Int16:
		CopyInts(Cast[int16](dst), v)
	case Int32:
		CopyInts(Cast[int32](dst), v)
	default:
		CopyInts(Cast[int64](dst), v)
	}
}

// As returns v with elements of another integer kind, which must hold the bounds.
func (v *Vector) As(a *Arena, kind Kind) *Vector {
	v = v.Expand(a)
	if v.Kind == kind {
		return v
	}
	out := a.New(*v)
	out.Kind, out.Data = kind, Alloc[byte](a, v.Len*kind.Width())
	copyInts(out.Data, kind, v)
	return out
}

// Floats returns every row of a vector of kind Float64.
func (v *Vector) Floats(a *Arena) []float64 { return Elements[float64](v.Expand(a)) }

// Spans returns a vector of a BytesClass type in the form that Span reads,
// whether it was constant, dictionary-coded or a scaled numeric.
func (v *Vector) Spans(a *Arena) *Vector {
	v = v.Expand(a)
	switch {
	case v.Kind == Bytes:
		return v
	case v.Dict != nil:
		out := Take(a, v.Dict, Ints[int32](a, v))
		out.Type, out.Valid = v.Type, v.Valid
		return out
	default:
		return v.encodeNumerics(a)
	}
}

// Fetched is Spans for a reader of every row's bytes. If they are scattered over a large heap, as after a
// filter or a join, it first touches each in a loop without branches, so that the cache misses overlap.
func (v *Vector) Fetched(a *Arena) *Vector {
	const cachedHeap = 256 << 10
	if v = v.Spans(a); len(v.Heap) > cachedHeap && !v.Contiguous() {
		var touched byte
		for _, start := range v.Starts {
			touched |= v.Heap[min(int(start), len(v.Heap)-1)]
		}
		runtime.KeepAlive(touched)
	}
	return v
}

// Tighten returns an integer-kind vector with exact bounds.
func (v *Vector) Tighten(a *Arena) *Vector {
	out := a.New(*v)
	out.measure()
	return out
}

func (v *Vector) measure() {
	switch {
	case len(v.Data) == 0:
		v.Min, v.Max = 0, 0
	case v.Kind == Int8:
		v.Min, v.Max = bounds[int8](v)
	case v.Kind == Int16:
		v.Min, v.Max = bounds[int16](v)
	case v.Kind == Int32:
		v.Min, v.Max = bounds[int32](v)
	default:
		v.Min, v.Max = bounds[int64](v)
	}
}

func bounds[T simd.Integer](v *Vector) (lo, hi int64) {
	least, greatest := simd.Bounds(Elements[T](v))
	return int64(least), int64(greatest)
}
