package group

import (
	"slices"

	"github.com/embersql/ember/internal/fastpath"
	"github.com/embersql/ember/storage/vector"
)

const (
	// reviewRows is how often a combiner asks whether its table pays. If many groups are expected it
	// first asks sooner; otherwise keys that come round in turn, as devices do, would look unique.
	reviewRows      = 32 << 10
	earlyReviewRows = 8 << 10
	// Past this many groups a hash table has left the CPU's caches, and it is
	// faster to partition the rows first.
	cachedGroups = 128 << 10
	// bypassRows is how many rows skip the table before it gets another try.
	bypassRows = 64 * reviewRows
)

// Combiner turns rows into partial states, merging those with equal keys as far
// as that pays.
type Combiner struct {
	emit        func(*vector.Batch) error
	table       *Table
	expectsMany bool

	rows, groupsBefore int // since the last review
	bypass             int // rows left to pass through
}

// NewCombiner returns a combiner that works in an empty table and sends states to emit.
func NewCombiner(table *Table, expectedGroups float64, emit func(*vector.Batch) error) *Combiner {
	return &Combiner{table: table, emit: emit, expectsMany: expectedGroups > 2*reviewRows}
}

// Size returns the bytes that Spill would free.
func (c *Combiner) Size() int64 { return c.table.Size() }

// Add takes rows whose columns are the spec's Inputs.
func (c *Combiner) Add(a *vector.Arena, in *vector.Batch) error {
	if c.bypass > 0 {
		c.bypass -= in.Len
		return c.passThrough(a, in)
	}
	if err := c.table.Add(a, in); err != nil {
		return err
	}
	due := reviewRows
	if c.expectsMany && c.groupsBefore == 0 {
		due = earlyReviewRows
	}
	if c.rows += in.Len; c.rows < due || c.table.keys == nil || c.table.keys.Direct() {
		return nil
	}
	groups := c.table.Len()
	repeats := c.rows - (groups - c.groupsBefore)
	// With keys drawn evenly from d values, a share groups/d of the rows repeat one.
	if (c.groupsBefore+groups)/2*c.rows > repeats*cachedGroups {
		if 3*repeats < 2*c.rows && fastpath.CombinerBypass.On() {
			c.bypass = bypassRows
		}
		return c.Flush()
	}
	c.rows, c.groupsBefore = 0, groups
	return nil
}

// passThrough makes each row a group of its own.
func (c *Combiner) passThrough(a *vector.Arena, in *vector.Batch) error {
	t := c.table
	defer t.Reset(t.env)
	t.grow(in.Len)
	if err := t.addTo(a, vector.Sequence(a, in.Len), in); err != nil {
		return err
	}
	out := &vector.Batch{Len: in.Len, Columns: slices.Clip(in.Columns[:len(t.spec.Keys)])}
	t.appendStates(a, 0, in.Len, out)
	return c.emit(out)
}

// Flush emits the states so far, and empties the table.
func (c *Combiner) Flush() error {
	defer c.table.Reset(c.table.env)
	c.rows, c.groupsBefore = 0, 0
	return c.table.States(c.emit)
}

// Spill is Flush that also frees the table's buffers.
func (c *Combiner) Spill() error {
	defer func() { *c.table = *NewTable(c.table.env, c.table.spec) }()
	return c.Flush()
}
