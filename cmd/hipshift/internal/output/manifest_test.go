package output

import (
	"os"
	"path/filepath"
	"testing"
)

func TestManifestKeepsEveryByteOfAPath(t *testing.T) {
	for _, name := range []string{"caf\xe9.cu", "café.cu", `"quoted".cu`, `back\slash.cu`, "new\nline.cu"} {
		want := record{Path: exactPath(name), Input: exactPath("../" + name), Digest: "sha256:00"}
		content, err := encodeManifest([]record{want})
		if err != nil {
			t.Fatal(err)
		}
		path := filepath.Join(t.TempDir(), "manifest")
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		if records, err := readManifest(path); err != nil || records[name] != want {
			t.Errorf("%q came back as %+v, %v", name, records, err)
		}
	}
}
