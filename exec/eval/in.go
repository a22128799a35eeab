package eval

import (
	"math"

	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/exec/keys"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/source"
	"github.com/embersql/ember/storage/vector"
)

// inList tests for membership of a list of constants: by a bitmap if they are
// integers close together, and otherwise by an index.
type inList struct {
	arg     value
	hasNull bool
	bitmap  *keys.Filter
	prober  *keys.Prober
}

func newInList(arg value, t types.Type, constants []*expr.Expr) *inList {
	// Each worker builds its own bitmap, so it has to be small.
	const widestBitmap = 1 << 16
	in := &inList{arg: arg}
	values := make([]types.Value, 0, len(constants))
	for _, c := range constants {
		if c.Value.Null {
			in.hasNull = true
		} else {
			values = append(values, c.Value)
		}
	}
	list := vector.FromValues(nil, t, values)
	if t.Class() == types.IntClass && uint64(list.Max-list.Min) < widestBitmap {
		in.bitmap = keys.NewFilter(list, 0)
	} else {
		index, _ := keys.NewIndex(batchOf(list), []bool{false}, math.MaxInt64, keys.Serial) // only a Parallel can fail
		in.prober = index.Prober()
	}
	return in
}

func (t *inList) narrow(a *vector.Arena, in source.Chunk, mask vector.Bitmap) (vector.Bitmap, error) {
	v, err := t.arg.eval(a, in)
	if err != nil {
		return nil, err
	}
	v = v.Expand(a)
	nulls := dropNulls(a, mask, v.Valid)
	before := mask.Clone(a)
	if t.bitmap != nil {
		t.bitmap.Keep(a, mask, v)
	} else {
		rows := t.prober.First(a, batchOf(v))
		vector.FromBoundedInts(a, types.Int4, rows, -1, math.MaxInt32).KeepBetween(mask, 0, math.MaxInt32)
	}
	if t.hasNull {
		before.AndNot(mask)
		nulls = union(nulls, before)
	}
	return nulls, nil
}

func batchOf(v *vector.Vector) *vector.Batch {
	return &vector.Batch{Len: v.Len, Columns: []*vector.Vector{v}}
}
