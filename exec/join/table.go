package join

import (
	"slices"

	"github.com/embersql/ember/exec/keys"
	"github.com/embersql/ember/internal/fastpath"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/vector"
)

// MaxRows and MaxBytes are the most that a Table can hold.
const (
	MaxRows  = 1 << 30
	MaxBytes = vector.MaxHeap / 2
)

// A table of up to smallRows stays in the CPU's cache.
const smallRows = 16 << 10

// BuildSpec describes the build side.
type BuildSpec struct {
	Types []types.Type
	// Keys are the positions of the key columns.
	Keys         []int
	NullsMatch   []bool
	Interval     Interval
	Alternatives []int // as in a Spec
	// Thinned means that the rows have been through Runs.
	Thinned bool
	// Filtered says for which keys the probe side wants a filter.
	Filtered []bool
	// ProbeRows is about how many rows the filters will test, and the index look up at most.
	ProbeRows int64
}

// BuildSize returns about what building a Table of some batches takes: the
// batches, a copy of them, and each index.
func (s *BuildSpec) BuildSize(bytes int64, rows int) int64 {
	const indexBytesPerRow = 40
	return 2*bytes + indexBytesPerRow*int64(rows)*int64(1+len(s.Alternatives))
}

// Table is the build side. It is immutable, and safe for concurrent use.
type Table struct {
	Rows *vector.Batch
	// Filters has, for each key that asked for one, the filter of its values, unless
	// hashing them would cost as much as it could save.
	Filters []*keys.Filter

	index        *keys.Index
	band         *band // nil unless the rows are in order of their intervals
	alternatives []alternative
}

// Build makes a table of the build side's batches.
func Build(spec *BuildSpec, batches []*vector.Batch, parallel keys.Parallel) (*Table, error) {
	t := &Table{
		Rows:    &vector.Batch{Columns: make([]*vector.Vector, len(spec.Types))},
		Filters: make([]*keys.Filter, len(spec.Keys)),
	}
	for _, b := range batches {
		t.Rows.Len += b.Len
	}
	const fewestParallelRows = 2 << 10
	if t.Rows.Len < fewestParallelRows {
		parallel = keys.Serial
	}
	var keyColumns, payload []int
	for c := range spec.Types {
		if slices.Contains(spec.Keys, c) {
			keyColumns = append(keyColumns, c)
		} else {
			payload = append(payload, c)
		}
	}
	concat := func(columns []int, parallel keys.Parallel) error {
		return parallel(len(columns), func(i int, _ keys.Parallel) error {
			t.Rows.Columns[columns[i]] = concatColumn(batches, columns[i], spec.Types[columns[i]])
			return nil
		})
	}
	// The keys take longest, so they start first and the rest is done beside them.
	err := parallel(2, func(i int, nested keys.Parallel) error {
		if i > 0 {
			return concat(payload, nested)
		}
		if err := concat(keyColumns, nested); err != nil {
			return err
		}
		return t.indexKeys(spec, nested)
	})
	if err == nil && len(spec.Alternatives) > 0 {
		err = t.indexAlternatives(spec, parallel)
	}
	if err != nil {
		return nil, err
	}
	if spec.Interval.Set && t.Rows.Len >= fewestBandRows && fastpath.Bands.On() {
		t.band, t.Rows = newBand(spec.Interval, t.Rows)
	}
	for c, column := range t.Rows.Columns {
		t.Rows.Columns[c] = codedIfSmall(column)
	}
	return t, nil
}

// indexKeys makes the index and the filters.
func (t *Table) indexKeys(spec *BuildSpec, parallel keys.Parallel) error {
	key := t.Rows.Project(spec.Keys)
	return parallel(1+len(spec.Keys), func(i int, nested keys.Parallel) (err error) {
		if i--; i < 0 {
			t.index, err = keys.NewIndex(key, spec.NullsMatch, spec.ProbeRows, nested)
		} else if spec.Filtered[i] && (key.Columns[i].Type.Class() == types.IntClass || int64(key.Len) < max(spec.ProbeRows/2, smallRows)) {
			t.Filters[i] = keys.NewFilter(key.Columns[i], spec.ProbeRows)
		}
		return err
	})
}

// mostCodedBytes bounds a dictionary, which outlives the table in whatever keeps its rows.
const mostCodedBytes = 512 << 10

// codedIfSmall makes a column of text its own dictionary. A join repeats its rows,
// and whatever follows then works once for each of them.
func codedIfSmall(v *vector.Vector) *vector.Vector {
	if v.Kind != vector.Bytes || !v.Type.Bytewise() || v.Len == 0 || v.Size() > mostCodedBytes || !fastpath.CodedBuild.On() {
		return v
	}
	return v.AsOwnDictionary(nil).Narrow(nil)
}

func concatColumn(batches []*vector.Batch, column int, t types.Type) *vector.Vector {
	switch len(batches) {
	case 0:
		return vector.Nulls(nil, t, 0)
	case 1:
		return batches[0].Columns[column]
	}
	parts := make([]*vector.Vector, len(batches))
	for i, b := range batches {
		parts[i] = b.Columns[column]
	}
	return vector.Concat(nil, parts)
}

// Size returns the bytes that the table occupies.
func (t *Table) Size() int64 {
	size := t.Rows.Size() + t.index.Size()
	for _, column := range t.Rows.Columns {
		if column.Dict != nil {
			size += min(column.Dict.Size(), mostCodedBytes)
		}
	}
	if t.band != nil {
		size += t.band.size()
	}
	for _, x := range t.alternatives {
		size += x.size()
	}
	for _, f := range t.Filters {
		if f != nil {
			size += f.Size()
		}
	}
	return size
}
