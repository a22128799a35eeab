package join

import (
	"github.com/embersql/ember/exec/keys"
	"github.com/embersql/ember/storage/vector"
)

// alternative indexes one of several columns, of which a match equals at least one.
type alternative struct {
	*keys.Index
	// heads has, for each row, the first with its value. That tells the pairs which
	// this alternative finds, and a later one must not find again. The last has none.
	heads []int32
}

func (t *Table) indexAlternatives(spec *BuildSpec, parallel keys.Parallel) error {
	t.alternatives = make([]alternative, len(spec.Alternatives))
	return parallel(len(t.alternatives), func(i int, nested keys.Parallel) error {
		key := t.Rows.Project(spec.Alternatives[i : i+1])
		index, err := keys.NewIndex(key, []bool{false}, spec.ProbeRows, nested)
		if t.alternatives[i].Index = index; err != nil || i == len(t.alternatives)-1 {
			return err
		}
		var a vector.Arena
		defer a.Release()
		heads, finder := make([]int32, 0, key.Len), index.Prober()
		err = key.Split(func(some *vector.Batch) error {
			a.Reset()
			heads = append(heads, finder.First(&a, some)...)
			return nested(0, nil)
		})
		t.alternatives[i].heads = heads
		return err
	})
}

func (x alternative) size() int64 { return x.Size() + 4*int64(len(x.heads)) }

func (x alternative) after(row int32) int32 {
	if x.Next == nil {
		return -1
	}
	return x.Next[row]
}

// eachAlternative lists, once each, the pairs that are equal in some alternative.
func (k *keyless) eachAlternative() error {
	alternatives, first := k.table.alternatives, make([][]int32, len(k.finders))
	for i, finder := range k.finders {
		first[i] = finder.First(&k.batchArena, k.in.Project(k.spec.Alternatives[i:i+1]))
	}
	foundBefore := func(i int, row, partner int32) bool {
		for j, earlier := range alternatives[:i] {
			if head := first[j][row]; head >= 0 && head == earlier.heads[partner] {
				return true
			}
		}
		return false
	}
	for i, x := range alternatives {
		for row := range int32(k.in.Len) {
			for partner := first[i][row]; partner >= 0 && !k.isSettled(row); partner = x.after(partner) {
				if foundBefore(i, row, partner) || !k.untested.add(row, partner) {
					continue
				}
				if err := k.untested.flush(); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (k *keyless) isSettled(row int32) bool { return k.oneIsEnough() && k.matched.Get(int(row)) }
