package lower

import (
	"github.com/embersql/ember/planner/table"
	"github.com/embersql/ember/rdd/lineage"
	"github.com/embersql/ember/shuffle"
	"github.com/embersql/ember/storage/encoded"
	"github.com/embersql/ember/storage/source"
	"github.com/embersql/ember/storage/vector"
)

// tasksPerWorker is how many tasks it takes for the workers to finish at about the same time.
const tasksPerWorker = 8

// rowsPerShare is about the fewest cached rows that repay the start of a task.
const rowsPerShare = 8 * source.ChunkRows

func (s *tableScan) ofCache(cached *table.Cached, op lineage.Op) *Dataset {
	spans, shares := s.tasksOver(cached)
	return lineage.Divide(cached.Data, op, encoded.Codec(), spans, func(t *lineage.Task, zones func(int) lineage.Input[table.Zone], emit emit) error {
		filters, err := resolve(t, s.filters)
		var sift func(source.Chunk) error
		for split := spans[t.Partition].From; split < spans[t.Partition].To && err == nil; split++ {
			if !s.plan.MayMatch(s.statsOf(split), filters) {
				continue
			}
			if sift == nil {
				_, sift = s.open(t, filters, emit)
			}
			err = shares[t.Partition].read(zones(split), s.ordinals, sift)
		}
		return err
	})
}

// tasksOver evens out a cache's partitions, which follow its files. Several tasks
// share a large or late one, if reading one twice costs nothing, and one task takes a
// run of those that are many and tiny.
func (s *tableScan) tasksOver(cached *table.Cached) (spans []shuffle.Range, shares []rowsOfSplit) {
	workers := s.Context.Workers()
	tasks := tasksPerWorker * workers
	small := len(s.splits) >= tasks && cached.Rows() <= int64(len(s.splits))*source.ChunkRows
	if workers > 1 && !small && cached.Rows() > source.ChunkRows && cached.InMemory() {
		return s.sharedSplits(s.tapered(max(cached.Rows()/int64(tasks), rowsPerShare)))
	}
	longest := len(s.splits) / (2 * tasks)
	for from := 0; from < len(s.splits); {
		to, rows := from+1, s.splits[from].Rows()
		for ; to < min(from+longest, len(s.splits)) && rows+s.splits[to].Rows() <= source.ChunkRows; to++ {
			rows += s.splits[to].Rows()
		}
		spans, shares, from = append(spans, shuffle.Range{From: from, To: to}), append(shares, allRows), to
	}
	return spans, shares
}

// tapered returns the size of each split's shares. Those of the last round of splits
// are small, since the workers that finish first wait for the last task.
func (s *tableScan) tapered(usual int64) func(split int) int64 {
	const lastTasksPerWorker = 4
	workers := s.Context.Workers()
	lastRound, rows := max(len(s.splits)/workers-1, 0)*workers, int64(0)
	for _, split := range s.splits[lastRound:] {
		rows += split.Rows()
	}
	return func(split int) int64 {
		if split < lastRound {
			return usual
		}
		return min(usual, rows/int64(lastTasksPerWorker*workers))
	}
}

// read goes by rows, not zones: a partition that is computed again may be cut into others.
func (r rowsOfSplit) read(zones lineage.Input[table.Zone], columns []int, sift func(source.Chunk) error) error {
	var next int64
	return zones(func(zone table.Zone) error {
		chunk := zone.Chunk(columns)
		n := int64(chunk.Len())
		from, to := max(r.from-next, 0), min(r.to-next, n)
		if next += n; from >= to {
			return nil
		}
		if to-from < n {
			mask := vector.NewBitmap(nil, chunk.Len())
			for row := from; row < to; row++ {
				mask.Set(int(row))
			}
			chunk = source.Subset(nil, chunk, mask)
		}
		return sift(chunk)
	})
}
