package keys

import (
	"slices"

	"github.com/embersql/ember/internal/fastpath"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/simd"
	"github.com/embersql/ember/storage/vector"
)

// strategy is how a Table finds the key of a word.
type strategy uint8

const (
	// ascending needs no index: while words come in order, a key is either the
	// last one or new.
	ascending strategy = iota
	// direct indexes an array by the word.
	direct
	hashed
)

// Words of up to maxDirectBits are addressed directly if one cell in directSparsity
// may be used. Those whose cells stay in the CPU's cache are as soon as there has
// been a row for so many cells, and the narrowest hardly need that.
const (
	maxDirectBits    = 23
	cachedDirectBits = 19
	narrowDirectBits = 14
	directSparsity   = 16
)

// Table numbers distinct keys from 0, in the order it meets them. NULLs are equal.
type Table struct {
	types    []types.Type
	encoders []encoder
	layout   layout

	rows, count int
	words       [][]int64 // of each key
	// originals has the keys as first met, for the types that words cannot restore.
	originals []original

	strategy strategy
	cells    []int32 // by word, for direct
	slots    slots   // for hashed
	// settled means that the last batch brought few new keys.
	settled bool
}

// NewTable returns an empty table.
func NewTable(keyTypes []types.Type) *Table {
	return &Table{
		types: keyTypes, encoders: newEncoders(keyTypes), layout: newLayout(keyTypes),
		words: make([][]int64, 1), originals: make([]original, len(keyTypes)),
	}
}

// Reset empties the table, but keeps its buffers and the widths of its fields
// for keys that are like the last.
func (t *Table) Reset() {
	for i := range t.encoders {
		t.encoders[i].reset(t.originals[i].lent)
	}
	for i := range t.layout.fields {
		t.layout.fields[i].seen = false
	}
	for w := range t.words {
		t.words[w] = t.words[w][:0]
	}
	clear(t.originals)
	t.rows, t.count, t.strategy, t.settled = 0, 0, ascending, false
}

// Len returns the number of distinct keys.
func (t *Table) Len() int { return t.count }

// Direct reports whether finding a key takes, or soon will take, no hashing that misses the CPU's cache.
func (t *Table) Direct() bool {
	return (t.strategy != hashed || t.layout.bits <= cachedDirectBits) && !slices.ContainsFunc(t.encoders, func(e encoder) bool {
		return e.strings != nil && e.strings.strings.Len() > cachedSlots/2
	})
}

// Size returns the bytes that the table occupies.
func (t *Table) Size() int64 {
	size := t.slots.size() + 4*int64(cap(t.cells))
	for _, words := range t.words {
		size += 8 * int64(cap(words))
	}
	for i, e := range t.encoders {
		if size += t.originals[i].size; e.strings != nil {
			size += e.strings.size()
		}
	}
	return size
}

// Insert returns the number of the key of each of a batch's rows.
func (t *Table) Insert(a *vector.Arena, key *vector.Batch) []int32 {
	ids, before := vector.Alloc[int32](a, key.Len), t.count
	if key.Len == 0 {
		return ids
	}
	t.rows += key.Len
	fields := encodeAll(a, t.encoders, key.Columns)
	if !t.layout.holds(a, fields) {
		t.repack(t.layout.widened(fields), key.Len)
	} else if t.strategy == hashed && t.suitsDirect(key.Len) {
		t.reindex(key.Len)
	}
	for w := range t.words {
		t.words[w] = vector.Grow(t.words[w], key.Len)
	}
	if t.strategy == ascending && !t.insertAscending(a, ids, pack[int64](a, &t.layout, fields, key.Len)) {
		t.reindex(key.Len)
	}
	switch t.strategy {
	case ascending:
	case direct:
		t.insertDirect(a, ids, pack[int32](a, &t.layout, fields, key.Len)[0])
	case hashed:
		t.insertHashed(a, ids, pack[int64](a, &t.layout, fields, key.Len))
	}
	if t.settled = 4*(t.count-before) < key.Len; t.count > before {
		t.keepOriginals(a, key, ids, before)
	}
	return ids
}

func (t *Table) suitsDirect(incoming int) bool {
	cells := 1 << min(t.layout.bits, maxDirectBits+1)
	suits := cells <= 1<<maxDirectBits && cells <= max(directSparsity*(t.count+incoming), cap(t.cells)) ||
		cells <= 1<<cachedDirectBits && cells <= directSparsity*t.rows ||
		cells <= 1<<narrowDirectBits && cells < 64*incoming
	return suits && fastpath.DirectKeys.On()
}

// repack moves the stored keys to a wider layout, in place.
func (t *Table) repack(wider layout, incoming int) {
	for len(t.words) < wider.words {
		t.words = append(t.words, make([]int64, t.count))
	}
	var a vector.Arena
	defer a.Release()
	fields := make([]*vector.Vector, len(wider.fields))
	for from := 0; from < t.count; from += vector.BatchRows {
		a.Reset()
		to := min(from+vector.BatchRows, t.count)
		for i := range fields {
			fields[i] = t.layout.fields[i].unpack(&a, types.Int8, t.words, from, to)
		}
		for w, packed := range pack[int64](&a, &wider, fields, to-from) {
			copy(t.words[w][from:], packed)
		}
	}
	t.layout, t.words = wider, t.words[:wider.words]
	if t.strategy != ascending || !ascends(&a, t.words) {
		t.reindex(incoming)
	}
}

// reindex chooses between direct and hashed, and indexes the stored keys.
func (t *Table) reindex(incoming int) {
	if t.suitsDirect(incoming) {
		t.strategy, t.cells = direct, slices.Grow(t.cells[:0], 1<<t.layout.bits)[:1<<t.layout.bits]
		simd.Fill(t.cells, absent)
		for id, word := range t.words[0] {
			t.cells[word] = int32(id)
		}
		return
	}
	var a vector.Arena
	defer a.Release()
	t.strategy, t.cells = hashed, nil
	t.slots.clear()
	t.slots.reserve(t.count + incoming)
	for id, hash := range hashWords(&a, t.words) {
		t.slots.place(cell(hash, id))
	}
}
