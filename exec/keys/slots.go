package keys

import (
	"math"
	"math/bits"

	"github.com/embersql/ember/storage/simd"
	"github.com/embersql/ember/storage/vector"
)

// slots is a hash table with linear probing. A cell holds the upper half of a
// hash above an ID plus one, and the same bits choose its place, so the table
// grows without looking at a key. Callers run the probe loop themselves: a key
// comparison passed in as a function would cost a call per row.
type slots struct {
	// Past their length the cells are fenced, where a search wraps around.
	cells []uint64
	shift uint
}

const (
	idBits   = 32
	minSlots = 64
	// cachedSlots is how many cells stay in the L2 cache beside a batch.
	cachedSlots = 32 << 10
	// fence is a cell whose ID is neither a key's nor absent.
	fence = math.MaxUint32
)

func cell(hash uint64, id int) uint64 { return hash>>idBits<<idBits | uint64(id+1) }

func sameHash(cell, hash uint64) bool { return (cell^hash)>>idBits == 0 }

func idOf(cell uint64) int32 { return int32(cell) - 1 }

// reserve makes room for a total of n entries, at most half full.
func (s *slots) reserve(n int) {
	if 2*n <= len(s.cells) && s.cells != nil {
		return
	}
	old, logSize := s.cells, bits.Len(uint(max(2*n, minSlots)-1))
	s.cells, s.shift = make([]uint64, 1<<logSize, 1<<logSize+simd.ProbeCells-1), uint(64-logSize)
	simd.Fill(s.cells[len(s.cells):cap(s.cells)], fence)
	// Whether a cell is empty is unpredictable, so the loop does not branch on it.
	used := 0
	for _, c := range old {
		old[used] = c
		used += int((c | -c) >> 63)
	}
	for _, c := range old[:used] {
		s.place(c)
	}
}

func (s *slots) clear() { clear(s.cells) }

// place stores a cell whose key is known to be absent.
func (s *slots) place(c uint64) {
	at := c >> s.shift
	for s.cells[at] != 0 {
		at = (at + 1) & uint64(len(s.cells)-1)
	}
	s.cells[at] = c
}

// guess sets each ID to that of a likely key, or to absent if the key surely is,
// or else to another negative number.
func (s *slots) guess(ids []int32, hashes []uint64) { simd.Probe(ids, s.cells, hashes, s.shift) }

// wrongGuesses returns the keys whose ID is negative, or is that of other words.
func wrongGuesses(a *vector.Arena, ids []int32, stored, words [][]int64) vector.Bitmap {
	right := vector.FullBitmap(a, len(ids))
	simd.Between(right, ids, 0, math.MaxInt32)
	found := vector.Alloc[int64](a, len(ids))
	for w := 0; w < len(words) && !right.Empty(); w++ {
		column := stored[w]
		for i, id := range ids {
			found[i] = column[id&^(id>>31)]
		}
		simd.Equal(right, found, words[w], true)
	}
	right.Invert(len(ids))
	return right
}

func (s *slots) size() int64 { return 8 * int64(len(s.cells)) }
