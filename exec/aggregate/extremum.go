package aggregate

import (
	"math"

	"github.com/embersql/ember/exec/function"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/vector"
)

// direction tells min from max. XORed into an integer, it turns the search for
// the greatest into one for the least.
type direction int64

const (
	least    direction = 0
	greatest direction = -1
)

func (d direction) newExtremum(t types.Type) function.Accumulator {
	switch {
	case t.Class() == types.IntClass:
		e := &intExtremum{typ: t, direction: d}
		return struct {
			reducer
			function.Resetter
		}{reducer{e, t}, e}
	case t.Class() == types.FloatClass:
		return reducer{&floatExtremum{ranks: intExtremum{typ: t, direction: d}}, t}
	case t == types.Numeric:
		return reducer{&numericExtremum{scaled: intExtremum{typ: t, direction: d}}, t}
	default:
		return reducer{&bytesExtremum{typ: t, direction: d}, t}
	}
}

// chooser is an aggregate that reduces values to one of their type, and cannot fail.
type chooser interface {
	Grow(groups int)
	Size() int64
	consider(a *vector.Arena, groups []int32, v *vector.Vector)
	chosen(a *vector.Arena, from, to int) *vector.Vector
}

// reducer makes a Combiner of a chooser, whose state is just its result.
type reducer struct {
	chooser
	typ types.Type
}

func (c reducer) Add(a *vector.Arena, rows int, groups []int32, args []*vector.Vector) error {
	if rows > 0 {
		c.consider(a, groups, args[0])
	}
	return nil
}

func (c reducer) Result(a *vector.Arena, from, to int) (*vector.Vector, error) {
	return c.chosen(a, from, to), nil
}

func (c reducer) StateTypes() []types.Type { return []types.Type{c.typ} }

func (c reducer) State(a *vector.Arena, from, to int) []*vector.Vector {
	return []*vector.Vector{c.chosen(a, from, to)}
}

func (c reducer) Merge(a *vector.Arena, _ int, groups []int32, state []*vector.Vector) error {
	rows, groups, args := withoutNulls(a, groups, state[0])
	return c.Add(a, rows, groups, args)
}

type intExtremum struct {
	typ types.Type
	direction
	presence
	// best holds how far below the greatest int64 each group's least is, so that
	// a new group's zero loses to everything.
	best []uint64
}

func (e *intExtremum) Grow(groups int) {
	e.grow(groups)
	e.best = grown(e.best, groups)
}

func (e *intExtremum) Reset() { e.presence, e.best = e.emptied(), e.best[:0] }

func (e *intExtremum) Size() int64 { return 9 * int64(cap(e.best)) }

func (e *intExtremum) flip() uint64 { return uint64(e.direction) ^ math.MaxInt64 }

func (e *intExtremum) bestOf(a *vector.Arena, v *vector.Vector) uint64 {
	v = v.Tighten(a)
	return max(uint64(v.Min)^e.flip(), uint64(v.Max)^e.flip())
}

func (e *intExtremum) consider(a *vector.Arena, groups []int32, v *vector.Vector) {
	e.mark(v.Len, groups)
	best, flip := e.best, e.flip()
	if groups == nil {
		best[0] = max(best[0], e.bestOf(a, v))
		return
	}
	for row, x := range vector.Ints[int64](a, v)[:len(groups)] {
		best[groups[row]] = max(best[groups[row]], uint64(x)^flip)
	}
}

func (e *intExtremum) chosen(a *vector.Arena, from, to int) *vector.Vector {
	values, seen, flip := vector.Alloc[int64](a, to-from), e.seen[from:to], e.flip()
	for i, x := range e.best[from:to] {
		values[i] = int64(x^flip) * int64(seen[i])
	}
	v := vector.FromInts(a, e.typ, values)
	v.Valid = e.valid(a, from, to)
	return v
}

// improve is consider for callers that keep more of a row than its rank. It
// returns the rows that were at least as good as their group's best, in order.
func (e *intExtremum) improve(a *vector.Arena, groups []int32, ranks *vector.Vector) []int32 {
	e.mark(ranks.Len, groups)
	best, flip := e.best, e.flip()
	rows := vector.Alloc[int32](a, ranks.Len)[:0]
	for row, x := range vector.Ints[int64](a, ranks) {
		if rank := uint64(x) ^ flip; rank >= best[groups[row]] {
			best[groups[row]], rows = rank, append(rows, int32(row))
		}
	}
	return rows
}

type floatExtremum struct {
	ranks  intExtremum
	values []float64
}

func (e *floatExtremum) Grow(groups int) {
	e.ranks.Grow(groups)
	e.values = grown(e.values, groups)
}

func (e *floatExtremum) Size() int64 { return 2 * e.ranks.Size() }

func (e *floatExtremum) consider(a *vector.Arena, groups []int32, v *vector.Vector) {
	ranks := v.Comparable(a)
	if groups == nil && e.ranks.bestOf(a, ranks) < e.ranks.best[0] {
		return
	}
	groups, values := eachGroup(a, v.Len, groups), v.Floats(a)
	for _, row := range e.ranks.improve(a, groups, ranks) {
		e.values[groups[row]] = values[row]
	}
}

func (e *floatExtremum) chosen(a *vector.Arena, from, to int) *vector.Vector {
	v := vector.FromFloats(a, e.ranks.typ, snapshot(a, e.values[from:to]))
	v.Valid = e.ranks.valid(a, from, to)
	return v
}
