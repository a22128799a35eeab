package join

import (
	"github.com/embersql/ember/internal/fastpath"
	"github.com/embersql/ember/storage/simd"
	"github.com/embersql/ember/storage/vector"
)

// sweepRows is the fewest rows that are worth testing against one row of the other
// side, as constants, rather than gathering their pairs.
const sweepRows = 128

// keyless finds a batch's matches by the condition alone.
type keyless struct {
	*Prober
	in      *vector.Batch
	matched vector.Bitmap
	// untested and passed are pairs before the condition, and after it.
	untested, passed *pairList
}

func (p *Prober) matchKeyless(in *vector.Batch, matched vector.Bitmap, emit func(*vector.Batch) error) error {
	k := keyless{Prober: p, in: in, matched: matched}
	k.untested = p.newPairList(in, func(candidates *pairs) error { return p.match(candidates, matched, emit) })
	k.passed = p.newPairList(in, func(matches *pairs) error {
		p.pairArena.Reset()
		return p.accept(matches, matched, emit)
	})
	each := k.eachProbeRow
	if len(p.finders) > 0 {
		each = k.eachAlternative
	} else if p.table.band == nil && in.Len >= max(p.table.Rows.Len, sweepRows) && fastpath.Sweeps.On() {
		each = k.eachBuildRow
	}
	if err := each(); err != nil {
		return err
	}
	if err := k.untested.flush(); err != nil {
		return err
	}
	return k.passed.flush()
}

func (k *keyless) eachBuildRow() error {
	for row := range k.table.Rows.Len {
		k.stepArena.Reset()
		mask := vector.FullBitmap(&k.stepArena, k.in.Len)
		if k.oneIsEnough() {
			if mask.AndNot(k.matched); mask.Empty() {
				break
			}
		}
		passed, err := k.sweep(&crossing{probe: k.in, build: k.table.Rows, buildRow: row, n: k.in.Len, alongProbe: true}, mask)
		for i := 0; i < len(passed) && err == nil; i++ {
			if k.passed.add(passed[i], int32(row)) {
				err = k.passed.flush()
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (k *keyless) eachProbeRow() (err error) {
	var from, to []int32
	if a := &k.batchArena; k.table.band != nil {
		from, to = k.table.band.overlaps(a, k.spec.Interval, k.in)
	} else {
		from, to = vector.Zeroed[int32](a, k.in.Len), vector.Alloc[int32](a, k.in.Len)
		simd.Fill(to, int32(k.table.Rows.Len))
	}
	for row := 0; row < k.in.Len && err == nil; row++ {
		if to[row]-from[row] >= sweepRows && fastpath.Sweeps.On() {
			err = k.sweepBuildRows(row, int(from[row]), int(to[row]))
			continue
		}
		for partner := from[row]; partner < to[row] && err == nil; partner++ {
			if k.untested.add(int32(row), partner) {
				err = k.untested.flush()
			}
		}
	}
	return err
}

func (k *keyless) sweepBuildRows(row, from, to int) error {
	for ; from < to; from += vector.BatchRows {
		k.stepArena.Reset()
		n := min(to-from, vector.BatchRows)
		passed, err := k.sweep(&crossing{probe: k.in, build: k.table.Rows, probeRow: row, buildRow: from, n: n}, vector.FullBitmap(&k.stepArena, n))
		if len(passed) > 0 && k.oneIsEnough() {
			k.matched.Set(row)
			return nil
		}
		for i := 0; i < len(passed) && err == nil; i++ {
			if k.passed.add(int32(row), int32(from)+passed[i]) {
				err = k.passed.flush()
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// sweep returns the positions, among those of the mask, at which the condition holds.
func (k *keyless) sweep(c *crossing, mask vector.Bitmap) ([]int32, error) {
	c.arena = &k.stepArena
	if err := k.test(c.arena, c, mask); err != nil {
		return nil, err
	}
	return mask.Rows(c.arena), nil
}

// crossing is a source.Chunk of n rows of one side, each beside the same row of the other.
type crossing struct {
	arena                 *vector.Arena
	probe, build          *vector.Batch
	probeRow, buildRow, n int
	alongProbe            bool
}

func (c *crossing) Len() int { return c.n }

func (c *crossing) Column(i int) (*vector.Vector, error) {
	side, row, runs := c.probe, c.probeRow, c.alongProbe
	if i >= len(side.Columns) {
		side, row, runs, i = c.build, c.buildRow, !runs, i-len(side.Columns)
	}
	switch v := side.Columns[i]; {
	case runs:
		return v.Slice(c.arena, row, row+c.n), nil
	case v.IsNull(row):
		return vector.Nulls(c.arena, v.Type, c.n), nil
	default:
		return v.Slice(c.arena, row, row+1).Repeat(c.arena, c.n), nil
	}
}

func (c *crossing) Select(a *vector.Arena, i int, rows *vector.Selection) (*vector.Vector, error) {
	v, err := c.Column(i)
	return rows.Apply(a, v), err
}

// multiply pairs a full batch with each of a few build rows. Its own columns pass as they are.
func (p *Prober) multiply(in *vector.Batch, emit func(*vector.Batch) error) error {
	p.batchArena.Reset()
	first := vector.Zeroed[int32](&p.batchArena, in.Len)
	for row := range p.table.Rows.Len {
		a := &p.pairArena
		a.Reset()
		if err := p.emitPairs(a, &pairs{probe: in, build: p.table.Rows.Slice(a, row, row+1), buildRows: first}, emit); err != nil {
			return err
		}
	}
	return nil
}

func (p *Prober) multiplies(in *vector.Batch) bool {
	return len(p.spec.Keys) == 0 && p.condition == nil && p.spec.Pairs && p.spec.Probe == None && p.BuildMatches == nil &&
		in.Len >= max(p.table.Rows.Len, vector.BatchRows/2) && fastpath.Sweeps.On()
}
