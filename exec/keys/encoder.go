package keys

import (
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/simd"
	"github.com/embersql/ember/storage/vector"
)

// encoder turns a column into integer fields that are equal exactly when its
// values are.
type encoder struct {
	strings *interner // nil for types that need none
	// frozen leaves the interner alone, so that several tasks can share it.
	frozen bool
	units

	dicts vector.DictMemo[[]int32] // the ID of each entry; nil if that is its code
}

// units are chosen from the first values seen, as the later ones are likely to share them.
type units struct {
	tick   int64 // of times, in microseconds; 0 until then
	scale  uint8 // of numerics
	scaled bool
	floats floatKind
}

func newEncoders(keyTypes []types.Type) []encoder {
	encoders := make([]encoder, len(keyTypes))
	for i, t := range keyTypes {
		if t.Class() == types.BytesClass {
			encoders[i].strings = newInterner()
		}
	}
	return encoders
}

// reset forgets every string. lent says that a dictionary still refers to them.
func (e *encoder) reset(lent bool) {
	if e.dicts = (vector.DictMemo[[]int32]{}); e.strings == nil || e.strings.strings.Len() == 0 {
		return
	}
	if e.strings.slots.clear(); lent {
		e.strings.strings = vector.NewBuilder(nil, 0, 0)
	} else {
		e.strings.strings.Reset()
	}
}

// fieldsOf returns how many fields a column of type t has.
func fieldsOf(t types.Type) int {
	if t == types.Numeric || hasTicks(t) || t.Class() == types.FloatClass {
		return 2
	}
	return 1
}

// zeroField returns a field that takes no bits.
func zeroField(a *vector.Arena, rows int) *vector.Vector {
	return vector.FromBoundedInts(a, types.Int8, vector.Zeroed[int8](a, rows), 0, 0)
}

func encodeAll(a *vector.Arena, encoders []encoder, columns []*vector.Vector) []*vector.Vector {
	fields := make([]*vector.Vector, 0, len(columns)+2)
	for i, column := range columns {
		switch e := &encoders[i]; {
		case column.Type == types.Numeric:
			if !e.scaled {
				e.scale, e.scaled = column.Scale, true
			}
			numerics := column.Canonical(a, e.scale)
			fields = append(fields, e.unscaled(a, numerics), numerics.Scales.WithValid(a, column.Valid))
		case hasTicks(column.Type):
			ticks, remainders := e.inTicks(a, column)
			fields = append(fields, ticks, remainders)
		case column.Type.Class() == types.FloatClass:
			wholes, others := e.splitFloats(a, column)
			fields = append(fields, wholes, others)
		case e.strings != nil:
			fields = append(fields, e.intern(a, column).WithValid(a, column.Valid))
		default:
			fields = append(fields, column.Comparable(a))
		}
	}
	return fields
}

// unscaled lets the ID of an oversize numeric stand in for its digits.
func (e *encoder) unscaled(a *vector.Arena, numerics vector.CanonicalNumerics) *vector.Vector {
	if numerics.Oversize == nil {
		return numerics.Unscaled
	}
	unscaled, ids := vector.Elements[int64](numerics.Unscaled), e.strings.number(a, numerics.Oversize, !e.frozen)
	for i, scale := range vector.Elements[int8](numerics.Scales) {
		if scale == vector.OversizeScale {
			unscaled[i] = int64(ids[i])
		}
	}
	return numerics.Unscaled.Tighten(a)
}

func (e *encoder) intern(a *vector.Arena, v *vector.Vector) *vector.Vector {
	translation, ok := e.dicts.Get(v, func() []int32 { return e.translate(a, v.Dict.WithType(a, v.Type)) })
	var ids []int32
	switch {
	case !ok:
		ids = e.strings.number(a, v.Spans(a).Comparable(a), !e.frozen)
	case translation == nil:
		codes := a.New(*v)
		codes.Dict = nil
		return codes
	default:
		ids = vector.Alloc[int32](a, v.Len)
		simd.Gather(ids, translation, vector.Ints[int32](a, v))
	}
	least := int64(0)
	if e.frozen {
		least = absent
	}
	return vector.FromBoundedInts(a, types.Int4, ids, least, int64(max(e.strings.strings.Len()-1, 0)))
}

func (e *encoder) translate(a *vector.Arena, dict *vector.Vector) []int32 {
	ids := e.strings.number(a, dict.Comparable(a), !e.frozen)
	for code, id := range ids {
		if int(id) != code {
			return append([]int32(nil), ids...)
		}
	}
	return nil
}
