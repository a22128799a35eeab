package sqltest

import (
	"testing"

	"github.com/embersql/ember/internal/fastpath"
)

func TestEachFastPathOff(t *testing.T) {
	cache := variant{name: "cache", partitions: 2, cached: true, adaptive: true}
	files := variant{name: "files", partitions: 5, adaptive: true}
	for _, path := range fastpath.All {
		takes := func(v variant) bool {
			return path.Without(func() {
				t.Run(path.Name, func(t *testing.T) { eachScript(t, v.run, "exec", "optimize", "order/limit.slt") })
			}) > 0
		}
		if !takes(cache) && !takes(files) {
			t.Errorf("no script takes the path %q", path.Name)
		}
	}
}
