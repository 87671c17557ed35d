package compat_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hipshift/hipshift/transform"
	"github.com/hipshift/hipshift/transform/internal/compat"
)

// convert runs the real converter on a CUDA fixture. The result includes the header from its own folder.
func convert(t *testing.T, cuda string, w compat.Width, rocm string) string {
	t.Helper()
	options := transform.Options{Dir: t.TempDir(), ROCm: rocm, Warp: map[compat.Width]string{compat.Warp32: "32", compat.WarpNative: "native"}[w]}
	if err := os.WriteFile(filepath.Join(options.Dir, "a.cu"), []byte(cuda), 0o644); err != nil {
		t.Fatal(err)
	}
	result, err := transform.Convert(transform.ConvertOptions{Options: options})
	if err != nil {
		t.Fatal(err)
	}
	converted, err := result.Changes[0].Content()
	if err != nil {
		t.Fatal(err)
	}
	return string(converted)
}
