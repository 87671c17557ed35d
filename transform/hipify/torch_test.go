package hipify

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hipshift/hipshift/rules"
)

func TestTwinKeepsLineEndsAndEncoding(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "k.cu"), []byte("\xef\xbb\xbf// caf\xe9\r\n__global__ void k();\r\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	const want = "\xef\xbb\xbf" + rules.TwinMarker + "\r\n#include \"hip/hip_runtime.h\"\r\n// caf\xe9\r\n__global__ void k();\r\n"
	for _, version := range []rules.Converter{rules.Torch, rules.TorchV1} {
		files, err := Torch(TorchOptions{TorchSelection: TorchSelection{Dir: dir}, Version: version})
		if err != nil || len(files) != 1 {
			t.Fatalf("got %v, %v", files, err)
		}
		if got := files[0].Content; string(got) != want || !IsTwin(got) {
			t.Errorf("%s writes %q, want the twin %q", version, got, want)
		}
	}
}

func TestLaunches(t *testing.T) {
	for in, want := range map[string]string{
		"if (x) k<<<a, b, c>>>(p);":              "if (x) hipLaunchKernelGGL(k, a, b, c, 0, p);",
		"k<A<B>><<<{1, 2}, f<a, b>()>>>();":      "hipLaunchKernelGGL(HIP_KERNEL_NAME(k<A<B>>), dim3({1, 2}), (f<a, b>()), 0, 0);",
		"(*table[i])<< <a /* grid */, b>> >(p);": "hipLaunchKernelGGL((*table[i]), a /* grid */, b, 0, 0, p);",
		"::ns::k<<<a, b>>>(p);":                  "hipLaunchKernelGGL(::ns::k, a, b, 0, 0, p);",
		"self->k<<<a, b>>>(p);":                  "hipLaunchKernelGGL(self->k, a, b, 0, 0, p);",
		// These keep their chevrons.
		"k<<<CONFIGURATION>>>(p);":                   "",
		"k<<<a, b>>> ARGUMENTS;":                     "",
		"k<<<a,\n#if X\nb\n#else\nc\n#endif\n>>>();": "",
		`puts("k<<<a, b>>>()");`:                     "",
	} {
		if want == "" {
			want = in
		}
		got, _, err := rewriteLaunches("void f() { "+in+" }", perlLaunch)
		if err != nil || got != "void f() { "+want+" }" {
			t.Errorf("%s becomes %s (%v), want %s", in, got, err, want)
		}
	}
}
