package sql

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
)

// checkTrees compares the trees of a text with those that the parser's library makes itself.
func checkTrees(t *testing.T, text string) (parsed bool) {
	t.Helper()
	want, err := libraryTrees(text)
	if err != nil {
		return false
	}
	if got, err := parseTrees(text, 0); err != nil || !proto.Equal(got, want) {
		t.Errorf("%s\ngot  %v (%v)\nwant %v", text, got, err, want)
	}
	return true
}

func TestTreesOfAllScriptsAreTheLibrarys(t *testing.T) {
	scripts, checked := os.DirFS("../testdata"), 0
	err := fs.WalkDir(scripts, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".slt") {
			return err
		}
		script, err := fs.ReadFile(scripts, path)
		for record := range strings.SplitSeq(string(script), "\n\n") {
			if text, _, _ := strings.Cut(record, "\n----"); checkTrees(t, text) {
				checked++
			}
		}
		return err
	})
	if err != nil || checked < 1000 {
		t.Fatalf("checked %d statements: %v", checked, err)
	}
}

func FuzzTrees(f *testing.F) {
	for _, seed := range []string{
		"", `select distinct '', e'\b\f\n\r\t"\\\001<é>:,}]', "a""b", -2147483647, 0, 1e400, b'1', true, false, null, (a).*, a[:]`,
		"create table t (a int references u match full on delete set null (a)) partition by hash (a); drop operator - (none, int)",
		"create aggregate a (*) (sfunc = f, stype = int); alter role r password null; set x to default; select from t for no key update",
	} {
		if _, err := libraryTrees(seed); err != nil {
			f.Fatal(err)
		}
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := split(text); err == nil {
			checkTrees(t, text)
		}
	})
}
