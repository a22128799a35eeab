package table

import (
	"context"
	"testing"

	"github.com/embersql/ember/planner/plan"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/source"
	"github.com/embersql/ember/storage/vector"
)

// claim is a split of one column, whose bounds may be loose.
type claim struct {
	values          []int64
	least, greatest int64
	scans           int
}

func (*claim) ID() string    { return "" }
func (c *claim) Rows() int64 { return int64(len(c.values)) }

func (c *claim) Stats(int) source.Stats {
	return source.Stats{Bounded: true, Min: types.Value{Int: c.least}, Max: types.Value{Int: c.greatest}}
}

func (c *claim) Scan(_ context.Context, _ []int, emit func(source.Chunk) error) error {
	c.scans++
	return emit(source.Decoded{Batch: vector.Owned(len(c.values), []*vector.Vector{vector.FromInts(nil, types.Int8, c.values)})})
}

func TestAnExtremeIsABoundThatARowHas(t *testing.T) {
	tight, loose := &claim{values: []int64{5, 2, 7}, least: 2, greatest: 7}, &claim{values: []int64{8, 4}, least: 3, greatest: 10}
	files := New("t", &source.Table{Fields: []types.Field{{Type: types.Int8}}, Splits: []source.Split{loose, tight}})
	for range 2 {
		for end, want := range map[plan.End]types.Value{plan.Least: {Int: 2}, plan.Greatest: types.Null} {
			if got, err := files.Extreme(t.Context(), 0, end); err != nil || got != want {
				t.Errorf("end %d: got %v, %v; want %v", end, got, err, want)
			}
		}
	}
	if tight.scans != 1 || loose.scans != 1 {
		t.Errorf("the splits were read %d and %d times", tight.scans, loose.scans)
	}
}
