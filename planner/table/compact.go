package table

import (
	"bytes"
	"slices"

	"github.com/embersql/ember/exec/keys"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/simd"
	"github.com/embersql/ember/storage/source"
	"github.com/embersql/ember/storage/vector"
)

// A column is dictionary-coded if each value recurs this often on average.
const fewestRepeats = 4

// Compactor puts a partition into the form that scans fastest: zones of
// source.ChunkRows rows, each column in its narrowest kind with exact bounds, and
// repetitive text coded against one sorted dictionary per column.
type Compactor struct {
	zones []*vector.Batch
	size  int64

	arena   vector.Arena
	pending []*vector.Batch
	rows    int
}

// Add takes the partition's next rows.
func (c *Compactor) Add(in *vector.Batch) {
	for from := 0; from < in.Len; {
		n := min(in.Len-from, source.ChunkRows-c.rows)
		part := in.Slice(&c.arena, from, from+n)
		if from, c.rows = from+n, c.rows+n; c.rows < source.ChunkRows {
			c.pending = append(c.pending, vector.ConcatBatches(&c.arena, []*vector.Batch{part}))
		} else {
			c.pending = append(c.pending, part)
			c.closeZone()
		}
	}
}

func (c *Compactor) closeZone() {
	for _, part := range c.pending {
		for i, v := range part.Columns {
			if v.Kind == vector.Bytes {
				v = v.Narrow(&c.arena)
			}
			if v.Kind <= vector.Int64 {
				part.Columns[i] = v.Tighten(&c.arena)
			}
		}
	}
	zone := vector.ConcatBatches(nil, c.pending)
	c.zones, c.size = append(c.zones, zone), c.size+zone.Size()
	c.arena.Reset()
	c.pending, c.rows = nil, 0
}

// Size returns the bytes of the whole zones so far.
func (c *Compactor) Size() int64 { return c.size }

// Flush emits the rows so far as zones, which are Owned, and starts afresh.
func (c *Compactor) Flush(emit func(*vector.Batch) error) error {
	if c.rows > 0 {
		c.closeZone()
	}
	for i := 0; len(c.zones) > 0 && i < len(c.zones[0].Columns); i++ {
		if t := c.zones[0].Columns[i].Type; t.Bytewise() {
			c.code(i, t)
		}
		c.adjoin(i)
	}
	zones := c.zones
	c.arena.Release()
	*c = Compactor{}
	for _, zone := range zones {
		if err := emit(zone); err != nil {
			return err
		}
	}
	return nil
}

// adjoin puts a column's fixed-width values end to end, so that a scan of one zone can fetch the next ahead.
func (c *Compactor) adjoin(column int) {
	const alignment = 64
	padded := func(data []byte) int { return (len(data) + alignment - 1) &^ (alignment - 1) }
	size := 0
	for _, zone := range c.zones {
		size += padded(zone.Columns[column].Data)
	}
	if len(c.zones) == 1 || size == 0 {
		return
	}
	free := make([]byte, size)
	for _, zone := range c.zones {
		if v := zone.Columns[column]; len(v.Data) > 0 {
			n := copy(free, v.Data)
			v.Data, free = free[:n:n], free[padded(v.Data):]
		}
	}
}

// code gives a column a dictionary if it is repetitive, and otherwise none.
func (c *Compactor) code(column int, t types.Type) {
	rows := 0
	for _, zone := range c.zones {
		rows += zone.Len
	}
	distinct, ids := keys.NewTable([]types.Type{t}), make([][]int32, len(c.zones))
	for z, zone := range c.zones {
		c.arena.Reset()
		ids[z] = slices.Clone(distinct.Insert(&c.arena, zone.Project([]int{column})))
		// A first zone with hardly a repeat settles the matter early.
		if distinct.Len() > rows/fewestRepeats || distinct.Len() > (z+1)*source.ChunkRows*9/10 {
			c.decode(column)
			return
		}
	}
	dict, codeOf := sorted(distinct.Keys(nil, 0, distinct.Len())[0].Spans(nil))
	for z, zone := range c.zones {
		simd.Gather(ids[z], codeOf, ids[z])
		coded := vector.FromCodes(nil, dict, ids[z]).Narrow(nil)
		coded.Valid = zone.Columns[column].Valid
		zone.Columns[column] = coded
	}
}

func (c *Compactor) decode(column int) {
	for _, zone := range c.zones {
		if v := zone.Columns[column]; v.Dict != nil {
			c.arena.Reset()
			zone.Columns[column] = v.Spans(&c.arena).Clone()
		}
	}
}

// sorted returns values as a dictionary, and the code of each. Partitions with
// the same values then have the same codes, and grouping need not translate them.
func sorted(values *vector.Vector) (dict *vector.Vector, codeOf []int32) {
	order := vector.Sequence(nil, values.Len)
	if values.Valid != nil && values.Len > 1 {
		order = values.Valid.Rows(nil)
	}
	slices.SortFunc(order, func(i, j int32) int { return bytes.Compare(values.Span(int(i)), values.Span(int(j))) })
	codeOf = make([]int32, values.Len)
	for code, id := range order {
		codeOf[id] = int32(code)
	}
	return vector.Take(nil, values, order).WithValid(nil, nil).Clone(), codeOf
}
