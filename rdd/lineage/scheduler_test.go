package lineage_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/embersql/ember/internal/indexes"
	"github.com/embersql/ember/rdd/internal/element"
	"github.com/embersql/ember/rdd/lineage"
	"github.com/embersql/ember/storage/block"
	"github.com/embersql/ember/storage/memory"
)

type (
	dataset = lineage.Dataset[[]int]
	input   = lineage.Input[[]int]
	emit    = lineage.Emit[[]int]
)

var codec = element.CodecOf[int]()

func source(c *lineage.Context, partitions int, compute func(*lineage.Task, emit) error) *dataset {
	return lineage.Source(c, lineage.Op{Name: "source"}, codec, partitions, compute)
}

// numbered has each partition's number as its only row.
func numbered(c *lineage.Context, partitions int) *dataset {
	return source(c, partitions, func(t *lineage.Task, emit emit) error { return emit([]int{t.Partition}) })
}

func endless(c *lineage.Context, partitions int, emitted *atomic.Int64) *dataset {
	return source(c, partitions, func(_ *lineage.Task, emit emit) error {
		for chunk := make([]int, 1024); ; emitted.Add(1) {
			if err := emit(chunk); err != nil {
				return err
			}
		}
	})
}

func byValue(d *dataset, p *lineage.Partitioning) *dataset {
	return lineage.Shuffle(d, lineage.Op{Name: "partitionBy"}, codec, p, func(_ *lineage.Task, in input, route lineage.Route[[]int]) error {
		return in(func(chunk []int) error { return route(chunk[0]%p.Reducers(), chunk) })
	})
}

func rows(ctx context.Context, d *dataset) (all []int, err error) {
	job := d.Context().Start(ctx, lineage.JobOptions{})
	defer func() { job.End(err) }()
	err = d.Each(job, func(chunk []int) error { all = append(all, chunk...); return nil })
	return all, err
}

func expectRows(t *testing.T, d *dataset, want ...int) {
	t.Helper()
	if got, err := rows(t.Context(), d); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func expectIdle(t *testing.T, c *lineage.Context) {
	t.Helper()
	if usage := c.Budget().Usage(); usage.Total() != 0 {
		t.Errorf("%+v is still held", usage)
	}
}

func TestRuns(t *testing.T) {
	d := numbered(lineage.NewContext(lineage.Config{}), 5)
	expectRows(t, d.Interleave(lineage.Op{}, 2), 0, 2, 4, 1, 3)
	expectRows(t, lineage.Union(lineage.Op{}, d.Gather(lineage.Op{}), numbered(d.Context(), 0), d.Coalesce(lineage.Op{}, 2)), 0, 1, 2, 3, 4, 0, 1, 2, 3, 4)
}

func TestDealtRunsShareOutEveryPartitionAndRepeat(t *testing.T) {
	dealt := numbered(lineage.NewContext(lineage.Config{Workers: 3}), 200).Deal(lineage.Op{}, 3)
	first, err := rows(t.Context(), dealt)
	if err != nil || !slices.Equal(slices.Sorted(slices.Values(first)), indexes.UpTo(200)) {
		t.Fatal(first, err)
	}
	expectRows(t, dealt, first...)
}

func TestGatherAllStreamsWhatDoesNotFit(t *testing.T) {
	const partitions, each = 4, 64 << 10
	c := lineage.NewContext(lineage.Config{Budget: memory.NewBudget(1 << 20)})
	expectRows(t, numbered(c, partitions).GatherAll(lineage.Op{}), 0, 1, 2, 3)
	large := source(c, partitions, func(t *lineage.Task, emit emit) error {
		return emit(indexes.Between(t.Partition*each, (t.Partition+1)*each))
	})
	if got, err := rows(t.Context(), large.GatherAll(lineage.Op{})); err != nil || !slices.Equal(got, indexes.UpTo(partitions*each)) {
		t.Errorf("%d rows, %v", len(got), err)
	}
	expectIdle(t, c)
}

func TestSmallShufflesMergeAlikeAndEndWithTheirJob(t *testing.T) {
	c, p := lineage.NewContext(lineage.Config{}), lineage.NewPartitioning(8, 200)
	zipped := lineage.Zip(byValue(numbered(c, 8), p), byValue(numbered(c, 3), p), lineage.Op{}, codec,
		func(_ *lineage.Task, left, right input, emit emit) error { return errors.Join(left(emit), right(emit)) })
	for range 2 {
		expectRows(t, zipped, 0, 1, 2, 0, 1, 2, 3, 4, 5, 6, 7)
		expectIdle(t, c)
	}
	if n := zipped.Partitions(); n != 2 {
		t.Errorf("%d partitions", n)
	}
}

func TestASuspendedStreamHoldsNoWorkerAndLittleMemory(t *testing.T) {
	for _, partitions := range []int{1, 3} {
		var emitted atomic.Int64
		c := lineage.NewContext(lineage.Config{Workers: 1})
		job := c.Start(t.Context(), lineage.JobOptions{})
		stream := endless(c, partitions, &emitted).Stream(job)
		if _, ok, err := stream.Next(); !ok {
			t.Fatal(err)
		}
		for range 20 {
			expectRows(t, numbered(c, 2), 0, 1)
		}
		stream.Close()
		job.End(nil)
		if expectIdle(t, c); emitted.Load() > 2000 {
			t.Errorf("%d chunks ran ahead", emitted.Load())
		}
	}
}

func TestAnEndlessJobGivesWayAndCanBeCancelled(t *testing.T) {
	c := lineage.NewContext(lineage.Config{Workers: 1})
	ctx, cancel := context.WithCancel(t.Context())
	started, ended := make(chan struct{}), make(chan error)
	begin := sync.OnceFunc(func() { close(started) })
	go func() {
		_, err := rows(ctx, endless(c, 2, new(atomic.Int64)).Transform(lineage.Op{}, func(_ *lineage.Task, in input, _ emit) error {
			begin()
			return in(func([]int) error { return nil })
		}))
		ended <- err
	}()
	<-started
	expectRows(t, byValue(numbered(c, 2), lineage.NewPartitioning(2, 0)), 0, 1)
	cancel()
	if err := <-ended; !errors.Is(err, context.Canceled) || c.Jobs()[0].Status != lineage.Cancelled {
		t.Errorf("got %v, and %+v", err, c.Jobs()[0])
	}
}

func TestJobsPastTheBudgetWaitTheirTurn(t *testing.T) {
	c := lineage.NewContext(lineage.Config{Workers: 16, Budget: memory.NewBudget(64 << 20)})
	var running atomic.Int64
	var jobs sync.WaitGroup
	for range 12 {
		slow := source(c, 1, func(_ *lineage.Task, emit emit) error {
			defer running.Add(-1)
			crowded := running.Add(1) > 4
			time.Sleep(time.Millisecond)
			return emit([]int{map[bool]int{true: 1}[crowded]})
		})
		jobs.Go(func() { expectRows(t, byValue(slow, lineage.NewPartitioning(1, 0)), 0) })
	}
	jobs.Wait()
}

func TestASpillThatCannotBeWrittenFailsItsJobAlone(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	c := lineage.NewContext(lineage.Config{LocalDir: file, Budget: memory.NewBudget(1 << 20)})
	if _, err := rows(t.Context(), byValue(endless(c, 2, new(atomic.Int64)), lineage.NewPartitioning(2, 0))); !errors.Is(err, syscall.ENOTDIR) {
		t.Errorf("got %v", err)
	}
	cached := numbered(c, 2)
	if err := cached.Persist(block.DiskOnly); err != nil {
		t.Fatal(err)
	}
	expectRows(t, cached, 0, 1)
	expectIdle(t, c)
}

func TestAPanicFailsItsJobAlone(t *testing.T) {
	c := lineage.NewContext(lineage.Config{Workers: 2})
	broken := source(c, 4, func(t *lineage.Task, _ emit) error {
		t.Reserve().TryResize(1 << 20)
		panic("broken")
	})
	for _, d := range []*dataset{broken, byValue(broken, lineage.NewPartitioning(2, 0)), broken.Coalesce(lineage.Op{}, 1).Share()} {
		if _, err := rows(t.Context(), d); err == nil || !strings.Contains(err.Error(), "broken") {
			t.Errorf("got %v", err)
		}
	}
	expectRows(t, numbered(c, 3), 0, 1, 2)
	expectIdle(t, c)
}

func sumOf(d *dataset, maxBytes int64) *lineage.Broadcast[int] {
	return lineage.NewBroadcast(d, lineage.Op{Name: "broadcast"}, maxBytes, func(_ *lineage.Task, partitions [][][]int, _ *memory.Reservation) (sum int, _ error) {
		for _, x := range slices.Concat(slices.Concat(partitions...)...) {
			sum += x
		}
		return sum, nil
	})
}

func valueOf(c *lineage.Context, b *lineage.Broadcast[int]) *dataset {
	return lineage.Source(c, lineage.Op{Name: "value", Needs: []lineage.Dependency{b}}, codec, 1, func(t *lineage.Task, emit emit) error {
		value, err := b.Value(t)
		return errors.Join(err, emit([]int{value}))
	})
}

func TestIndependentStagesRunConcurrently(t *testing.T) {
	c := lineage.NewContext(lineage.Config{Workers: 2})
	var both sync.WaitGroup
	both.Add(2)
	meet := func(_ *lineage.Task, emit emit) error {
		both.Done()
		both.Wait()
		return emit([]int{1})
	}
	expectRows(t, lineage.Union(lineage.Op{}, valueOf(c, sumOf(source(c, 1, meet), 0)), byValue(source(c, 1, meet), lineage.NewPartitioning(1, 0))), 1, 1)
	expectIdle(t, c)
}

// A task that waits for its helpers takes on other work meanwhile, which must not be work that waits for it.
func TestStagesThatShareBroadcastsEndAndReturnTheirWorkers(t *testing.T) {
	for workers := 1; workers <= 4; workers++ {
		c, random := lineage.NewContext(lineage.Config{Workers: workers}), rand.New(rand.NewPCG(uint64(workers), 0))
		for range 100 {
			sums, totals := []*lineage.Broadcast[int]{sumOf(numbered(c, 4), 0)}, []int{6}
			for range 8 {
				parts, total := []*dataset{numbered(c, 3)}, 3
				for range 3 {
					i := random.IntN(len(sums))
					parts, total = append(parts, valueOf(c, sums[i])), total+totals[i]
				}
				sums, totals = append(sums, sumOf(lineage.Union(lineage.Op{}, parts...), 0)), append(totals, total)
			}
			expectRows(t, lineage.Union(lineage.Op{}, valueOf(c, sums[8]), valueOf(c, sums[7]), valueOf(c, sums[6])), totals[8], totals[7], totals[6])
		}
		expectIdle(t, c)
		var all sync.WaitGroup
		all.Add(workers)
		expectRows(t, source(c, workers, func(*lineage.Task, emit) error {
			all.Done()
			all.Wait()
			return nil
		}))
	}
}

func TestAnAdaptiveFallsBackFromALargeBroadcast(t *testing.T) {
	c := lineage.NewContext(lineage.Config{})
	for maxBytes, want := range map[int64][]int{0: {3}, 40: {0, 1, 2}} {
		sum := sumOf(numbered(c, 3), maxBytes)
		expected := valueOf(c, sum)
		expectRows(t, lineage.Adaptive(lineage.Op{Needs: []lineage.Dependency{sum}}, expected, func(t *lineage.Task) (*dataset, error) {
			if _, err := sum.Value(t); errors.Is(err, memory.ErrExhausted) {
				return numbered(c, 3), nil
			}
			return expected, nil
		}), want...)
	}
}

func TestASharedDatasetIsComputedOncePerJob(t *testing.T) {
	c := lineage.NewContext(lineage.Config{})
	var computed atomic.Int64
	shared := source(c, 1, func(_ *lineage.Task, emit emit) error { return emit([]int{int(computed.Add(1))}) }).Share()
	twice := lineage.Union(lineage.Op{}, shared, shared)
	expectRows(t, twice, 1, 1)
	expectRows(t, twice, 2, 2)
	expectIdle(t, c)
}

func BenchmarkOverhead(b *testing.B) {
	c := lineage.NewContext(lineage.Config{})
	for name, build := range map[string]func() *dataset{
		"one partition": func() *dataset { return numbered(c, 1) },
		"two stages":    func() *dataset { return byValue(numbered(c, 8), lineage.NewPartitioning(16, 1<<20)) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := rows(b.Context(), build()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
