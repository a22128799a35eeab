package sql

import (
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/embersql/ember/internal/sqltest"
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
	paths, err := sqltest.Find("../testdata")
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for _, path := range paths {
		script, err := sqltest.Read(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, record := range script.Records {
			if checkTrees(t, record.SQL) {
				checked++
			}
		}
	}
	if checked < 1000 {
		t.Fatalf("checked %d statements", checked)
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
