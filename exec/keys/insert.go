package keys

import (
	"github.com/embersql/ember/internal/fastpath"
	"github.com/embersql/ember/storage/simd"
	"github.com/embersql/ember/storage/vector"
)

// This file has the loop of each strategy. The table's words have room for a new
// key in every row.

// ascends reports whether keys are single words that never fall.
func ascends(a *vector.Arena, words [][]int64) bool { return len(words) == 1 && neverFall(a, words[0]) }

func neverFall[T simd.Integer](a *vector.Arena, values []T) bool {
	n := len(values) - 1
	if n <= 0 {
		return true
	}
	falls := vector.FullBitmap(a, n)
	simd.Greater(falls, values[:n], values[1:], true)
	return falls.Empty()
}

// insertAscending does nothing, and fails, if the words are out of order.
func (t *Table) insertAscending(a *vector.Arena, ids []int32, keys [][]int64) (ok bool) {
	words, stored, id := keys[0], t.words[0][:cap(t.words[0])], int32(t.count-1)
	if !ascends(a, keys) || id >= 0 && words[0] < stored[id] || !fastpath.AscendingKeys.On() {
		return false
	}
	last := words[0] - 1
	if id >= 0 {
		last = stored[id]
	}
	ids = ids[:len(words)]
	for i, word := range words {
		var step int32
		if word != last {
			step = 1
		}
		id += step
		stored[id], ids[i], last = word, id, word
	}
	t.count, t.words[0] = int(id+1), stored[:id+1]
	return true
}

func (t *Table) insertDirect(a *vector.Arena, ids, words []int32) {
	if !t.settled {
		t.numberDirect(ids, words)
		return
	}
	simd.Gather(ids, t.cells, words)
	unknown := vector.FullBitmap(a, len(ids))
	simd.Between(unknown, ids, absent, absent)
	rows := unknown.Rows(a)
	found := vector.Alloc[int32](a, len(rows))
	simd.Gather(found, words, rows)
	t.numberDirect(found, found)
	for i, row := range rows {
		ids[row] = found[i]
	}
}

func (t *Table) numberDirect(ids, words []int32) {
	cells := t.cells
	// Whether a key is new is unpredictable, so the loop does not branch on it.
	stored, count := t.words[0][:cap(t.words[0])], int32(t.count)
	ids = ids[:len(words)]
	for i, word := range words {
		id := cells[word]
		isNew := id >> 31
		id += (count + 1) & isNew
		stored[count] = int64(word)
		cells[word], ids[i], count = id, id, count-isNew
	}
	t.count, t.words[0] = int(count), stored[:count]
}

func (t *Table) insertHashed(a *vector.Arena, ids []int32, words [][]int64) {
	hashes := hashWords(a, words)
	t.slots.reserve(t.count + len(ids))
	t.slots.guess(ids, hashes)
	cells, shift := t.slots.cells, t.slots.shift&63
	for _, i := range wrongGuesses(a, ids, t.words, words).Rows(a) {
		hash := hashes[i]
		for at := hash >> shift; ; at = (at + 1) & uint64(len(cells)-1) {
			c := cells[at]
			if c == 0 {
				cells[at], ids[i] = cell(hash, t.count), int32(t.count)
				t.count++
				for w, column := range words {
					t.words[w] = append(t.words[w], column[i])
				}
				break
			}
			if id := idOf(c); sameHash(c, hash) && sameKey(t.words, int(id), words, int(i)) {
				ids[i] = id
				break
			}
		}
	}
}
