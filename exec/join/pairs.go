package join

import (
	"math"

	"github.com/embersql/ember/internal/fastpath"
	"github.com/embersql/ember/storage/simd"
	"github.com/embersql/ember/storage/source"
	"github.com/embersql/ember/storage/vector"
)

// pairs is a source.Chunk of probe rows beside build rows. It gathers only the
// columns that are asked for. Those of a build side of one row, such as a scalar
// subquery, are constants.
type pairs struct {
	arena        *vector.Arena
	probe, build *vector.Batch
	probeRows    []int32 // nil when each probe row appears once, in order
	buildRows    []int32
	// outer lets a negative build row stand for NULLs.
	outer bool
}

func (p *pairs) Len() int { return len(p.buildRows) }

func (p *pairs) Column(i int) (*vector.Vector, error) {
	switch {
	case i >= len(p.probe.Columns) && p.outer:
		return vector.TakeOrNull(p.arena, p.build.Columns[i-len(p.probe.Columns)], p.buildRows), nil
	case i >= len(p.probe.Columns) && p.build.Len == 1 && p.build.Columns[i-len(p.probe.Columns)].Valid == nil:
		return p.build.Columns[i-len(p.probe.Columns)].Repeat(p.arena, p.Len()), nil
	case i >= len(p.probe.Columns):
		return vector.Take(p.arena, p.build.Columns[i-len(p.probe.Columns)], p.buildRows), nil
	case p.probeRows == nil:
		return p.probe.Columns[i], nil
	default:
		return vector.Take(p.arena, p.probe.Columns[i], p.probeRows), nil
	}
}

func (p *pairs) Select(a *vector.Arena, i int, rows *vector.Selection) (*vector.Vector, error) {
	return p.selected(a, rows).Column(i)
}

func (p pairs) selected(a *vector.Arena, rows *vector.Selection) *pairs {
	switch {
	case rows.Len == p.Len():
		return &p
	case p.probeRows == nil:
		p.probeRows = rows.Rows(a)
	default:
		p.probeRows = vector.Pick(a, p.probeRows, rows)
	}
	p.arena, p.buildRows = a, vector.Pick(a, p.buildRows, rows)
	return &p
}

// pairList collects pairs, and hands them on a batch at a time.
type pairList struct {
	pairs
	n    int
	take func(*pairs) error
}

func (p *Prober) newPairList(in *vector.Batch, take func(*pairs) error) *pairList {
	rows := vector.Alloc[int32](&p.batchArena, 2*vector.BatchRows)
	return &pairList{pairs: pairs{probe: in, build: p.table.Rows, probeRows: rows[:vector.BatchRows], buildRows: rows[vector.BatchRows:]}, take: take}
}

// add reports whether the list is full, and so must be flushed.
func (l *pairList) add(probeRow, buildRow int32) (full bool) {
	l.probeRows[l.n], l.buildRows[l.n] = probeRow, buildRow
	l.n++
	return l.n == len(l.probeRows)
}

func (l *pairList) flush() error {
	n := l.n
	l.n = 0
	return l.take(&pairs{probe: l.probe, build: l.build, probeRows: l.probeRows[:n], buildRows: l.buildRows[:n]})
}

// oneIsEnough reports whether one match settles a probe row.
func (p *Prober) oneIsEnough() bool { return !p.spec.Pairs && p.BuildMatches == nil }

// pair goes through the pairs with equal keys.
func (p *Prober) pair(in *vector.Batch, first []int32, candidates *vector.Selection, matched vector.Bitmap, emit func(*vector.Batch) error) error {
	a, next := &p.batchArena, p.table.index.Next
	match := func(candidates *pairs) error { return p.match(candidates, matched, emit) }
	if next == nil {
		return match((&pairs{probe: in, build: p.table.Rows, buildRows: first}).selected(a, candidates))
	}
	list, rows := p.newPairList(in, match), candidates.Rows(a)
	if len(next) > smallRows && fastpath.ChainsAbreast.On() {
		var err error
		if rows, err = p.followAbreast(list, rows, first, matched); err != nil {
			return err
		}
	}
	for _, row := range rows {
		for partner := first[row]; partner >= 0; partner = next[partner] {
			if !list.add(row, partner) {
				continue
			}
			if err := list.flush(); err != nil {
				return err
			}
			if p.oneIsEnough() && matched.Get(int(row)) {
				break
			}
		}
	}
	return list.flush()
}

// followAbreast takes a step along every row's chain at once, so that the cache misses
// overlap, until few are left. It returns those rows, and leaves their places in first.
func (p *Prober) followAbreast(list *pairList, rows, first []int32, matched vector.Bitmap) ([]int32, error) {
	const fewest = 8
	partners := vector.Alloc[int32](&p.batchArena, len(rows))
	simd.Gather(partners, first, rows)
	for a := &p.stepArena; len(rows) >= fewest; {
		for i, row := range rows {
			if list.add(row, partners[i]) {
				if err := list.flush(); err != nil {
					return nil, err
				}
			}
		}
		a.Reset()
		going := vector.FullBitmap(a, len(rows))
		if p.oneIsEnough() {
			simd.GatherBits(going, matched, rows)
			going.Invert(len(rows))
		}
		simd.Gather(partners, p.table.index.Next, partners)
		simd.Between(going, partners, 0, math.MaxInt32)
		left := vector.Select(a, going)
		rows, partners = rows[:copy(rows, vector.Pick(a, rows, &left))], partners[:copy(partners, vector.Pick(a, partners, &left))]
	}
	for i, row := range rows {
		first[row] = partners[i]
	}
	return rows, nil
}

// match applies the condition to pairs with equal keys.
func (p *Prober) match(candidates *pairs, matched vector.Bitmap, emit func(*vector.Batch) error) error {
	a := &p.pairArena
	a.Reset()
	candidates.arena = a
	if p.condition != nil && candidates.Len() > 0 {
		mask := vector.FullBitmap(a, candidates.Len())
		if err := p.test(a, candidates, mask); err != nil {
			return err
		}
		passed := vector.Select(a, mask)
		candidates = candidates.selected(a, &passed)
	}
	return p.accept(candidates, matched, emit)
}

func (p *Prober) test(a *vector.Arena, candidates source.Chunk, mask vector.Bitmap) error {
	// A condition that rejects every pair keeps emit from noticing a cancellation.
	if err := p.condition.Env.Context.Err(); err != nil {
		return err
	}
	return p.condition.Compiled.Narrow(a, candidates, mask)
}

// accept records and emits pairs that match.
func (p *Prober) accept(matches *pairs, matched vector.Bitmap, emit func(*vector.Batch) error) error {
	if matches.Len() == 0 {
		return nil
	}
	a := &p.pairArena
	p.record(a, matches, matched)
	if !p.spec.Pairs {
		return nil
	}
	return p.emitPairs(a, matches, emit)
}

func (p *Prober) record(a *vector.Arena, matches *pairs, matched vector.Bitmap) {
	if p.spec.Probe != None {
		if matches.probeRows == nil {
			matched.Or(vector.FullBitmap(a, matches.Len()))
		}
		for _, row := range matches.probeRows {
			matched.Set(int(row))
		}
	}
	if p.BuildMatches != nil {
		for _, row := range matches.buildRows {
			p.BuildMatches.Set(int(row))
		}
	}
}

func (p *Prober) emitPairs(a *vector.Arena, matches *pairs, emit func(*vector.Batch) error) error {
	matches.arena = a
	out, err := source.Columns(matches, p.output)
	if err != nil {
		return err
	}
	for i, column := range out.Columns {
		out.Columns[i] = column.Expand(a)
	}
	return emit(out)
}
