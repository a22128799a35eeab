package lineage

import (
	"fmt"
	"slices"

	"github.com/embersql/ember/storage/block"
	"github.com/embersql/ember/storage/memory"
)

// Persist marks d to keep each partition, at a level, when it is first computed.
// A dataset that has another level must be unpersisted first.
func (d *Dataset[C]) Persist(level block.Level) error {
	return d.PersistAs(level, d.context.NewOwner())
}

// NewOwner returns a name for datasets that together make one cache.
func (c *Context) NewOwner() memory.Owner { return memory.Owner(c.lastDataset.Add(1)) }

// PersistAs is Persist for one of an owner's datasets, which never evict one another.
func (d *Dataset[C]) PersistAs(level block.Level, owner memory.Owner) error {
	if level != block.None {
		d.install(&cache[C]{dataset: d, level: level, owner: owner}, nil)
	}
	if current := d.Level(); current != level {
		return fmt.Errorf("cannot change the storage level from %s to %s: unpersist first", current, level)
	}
	return nil
}

// Share makes d keep its partitions, in memory or on disk, for as long as a job
// that has read it runs. It returns d.
func (d *Dataset[C]) Share() *Dataset[C] {
	c := &cache[C]{dataset: d, level: block.MemoryAndDisk, owner: memory.Transient}
	d.install(c, &lease{data: c})
	return d
}

func (d *Dataset[C]) install(c *cache[C], l *lease) {
	if d.cache.CompareAndSwap(nil, c) {
		d.stored.Store(&storedState{c.complete, c.level, d.Blocks, l})
	}
}

// Unpersist drops every copy of d's partitions, and its level.
func (d *Dataset[C]) Unpersist() {
	d.stored.Store(nil)
	d.cache.Swap(nil).close()
}

// Move persists d at another level. What is cached is copied, not recomputed.
func (d *Dataset[C]) Move(r Runner, level block.Level, owner memory.Owner) error {
	old, moved := d.cache.Load(), &cache[C]{dataset: d, level: level, owner: owner}
	err := r.run(func(t *Task) error {
		if old == nil || old.cells.Load() == nil {
			return nil
		}
		return t.Parallel(d.Partitions(), func(_ *Task, p int) error {
			moved.adopt(p, old.survivor(old.cell(p)))
			return nil
		})
	})
	if err != nil {
		moved.Drop()
		return err
	}
	d.cache.Swap(moved).close()
	d.stored.Store(&storedState{moved.complete, level, d.Blocks, nil})
	return nil
}

// Evict frees the memory of d's blocks, as the budget would under pressure.
func (d *Dataset[C]) Evict() {
	if c := d.cache.Load(); c != nil {
		c.eachBlock(func(_ int, b *block.Block[C]) { b.Evict() })
	}
}

// Level returns the level that d is persisted at.
func (d *Dataset[C]) Level() block.Level {
	if c := d.cache.Load(); c != nil {
		return c.level
	}
	return block.None
}

// Stored reports whether a partition is cached now.
func (d *Dataset[C]) Stored(partition int) bool {
	c := d.cache.Load()
	return c != nil && c.survivor(c.cell(partition)) != nil
}

// InMemory reports whether every partition is cached now, and none on disk.
func (d *Dataset[C]) InMemory() bool {
	c := d.cache.Load()
	for p := range d.Partitions() {
		if c == nil || c.survivor(c.cell(p)).Usage().Memory == 0 {
			return false
		}
	}
	return true
}

// BlockRecord describes one copy of a cached partition.
type BlockRecord struct {
	Partition, Executor    int
	MemoryBytes, DiskBytes int64
}

// Blocks returns where d's partitions are cached, ordered by partition.
func (d *Dataset[C]) Blocks() []BlockRecord {
	var records []BlockRecord
	if c := d.cache.Load(); c != nil {
		c.eachBlock(func(partition int, b *block.Block[C]) {
			if usage := b.Usage(); usage.Blocks > 0 {
				executor := slices.Index(d.context.executors, b.Store())
				records = append(records, BlockRecord{partition, executor, usage.Memory, usage.Disk})
			}
		})
	}
	return records
}

// CacheSummary totals blocks.
type CacheSummary struct {
	CachedPartitions       int
	MemoryBytes, DiskBytes int64
}

// Add adds the blocks of one dataset.
func (s *CacheSummary) Add(blocks []BlockRecord) {
	for i, b := range blocks {
		if i == 0 || blocks[i-1].Partition != b.Partition {
			s.CachedPartitions++
		}
		s.MemoryBytes += b.MemoryBytes
		s.DiskBytes += b.DiskBytes
	}
}

func (s CacheSummary) String() string {
	return fmt.Sprintf("CachedPartitions: %d; MemorySize: %s; DiskSize: %s",
		s.CachedPartitions, formatBytes(s.MemoryBytes), formatBytes(s.DiskBytes))
}
