package tables

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/tools/header"
)

// rocmFolders says which of ROCm's folders has the HIP names of each CUDA library.
var rocmFolders = map[rules.Library]string{
	"runtime": "hip", "driver": "hip", "device": "hip", "complex": "hip", "rtc": "hip", "cooperative-groups": "hip",
	"blas": "hipblas", "blaslt": "hipblaslt", "fft": "hipfft", "rand": "hiprand", "solver": "hipsolver", "sparse": "hipsparse",
	"cub": "hipcub", "nccl": "rccl",
}

// snapshot is one library's headers in one release.
type snapshot struct {
	release  rules.Version
	words    map[string]bool
	declared map[string]header.Declaration // by qualified name
	files    map[string]bool               // as they are included
}

// history is the snapshots of a library, by rising release.
type history []*snapshot

func (h history) newest() *snapshot { return h[len(h)-1] }

// rocmHeaders has the history of each library, by its folder.
type rocmHeaders struct{ libraries map[string]history }

func readROCm(inputs []input) (*rocmHeaders, error) {
	// A library's own folder may follow the include folder, to say that it is of another release.
	releases := map[string]rules.Version{}
	for _, in := range inputs {
		found := false
		for _, library := range rocmFolders {
			folder := filepath.Join(in.path, library)
			if filepath.Base(in.path) == library {
				folder = filepath.Clean(in.path)
			}
			if _, err := os.Stat(folder); err == nil {
				releases[folder], found = in.release, true
			}
		}
		if !found {
			return nil, fmt.Errorf("%s has no folder of a ROCm library", in.path)
		}
	}
	r := &rocmHeaders{map[string]history{}}
	for folder, release := range releases {
		s, err := readSnapshot(folder, release)
		if err != nil {
			return nil, err
		}
		r.libraries[filepath.Base(folder)] = append(r.libraries[filepath.Base(folder)], s)
	}
	for _, h := range r.libraries {
		slices.SortFunc(h, func(a, b *snapshot) int { return cmp.Compare(a.release, b.release) })
	}
	return r, nil
}

func readSnapshot(folder string, release rules.Version) (*snapshot, error) {
	s := &snapshot{release, map[string]bool{}, map[string]header.Declaration{}, map[string]bool{}}
	for _, part := range []string{folder, folder + "-common"} {
		if _, err := os.Stat(part); err != nil {
			continue
		}
		err := readHeaders(part, func(path string, contents header.Contents) {
			if s.files[filepath.Base(part)+"/"+path] = true; isForOthers(path) {
				return
			}
			for _, word := range contents.Words {
				s.words[word] = true
			}
			for _, d := range contents.Declarations {
				if name := qualified(d); s.declared[name].Form != header.Tag {
					s.declared[name] = d
				}
			}
		})
		if err != nil {
			return nil, err
		}
	}
	for name, d := range s.declared {
		if isTombstone(d) {
			delete(s.declared, name)
			delete(s.words, name)
		}
	}
	return s, nil
}

// isTombstone reports whether a macro only stands for a removed name, to fail with a better message.
func isTombstone(d header.Declaration) bool {
	return !d.TakesArguments && strings.HasPrefix(strings.Join(d.Body, ""), "static_assert(false,")
}

// isForOthers reports whether a header is for NVIDIA's GPUs or for tracing tools. These name what a program for AMD's cannot use.
func isForOthers(path string) bool {
	return slices.ContainsFunc([]string{"nvidia_detail/", "backend/cub/", "_nvcc.h", "hip_prof_str", "api_trace"}, func(part string) bool {
		return strings.Contains(path, part)
	})
}

func qualified(d header.Declaration) string { return strings.TrimPrefix(d.Scope+"::"+d.Name, "::") }

// readHeaders visits each header below a folder, with its path from there.
func readHeaders(folder string, visit func(path string, contents header.Contents)) error {
	files := os.DirFS(folder)
	return fs.WalkDir(files, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !slices.Contains([]string{".h", ".hpp", ".cuh"}, filepath.Ext(path)) {
			return err
		}
		text, err := fs.ReadFile(files, path)
		if err != nil {
			return err
		}
		contents, err := header.Read(string(text))
		if err != nil {
			return fmt.Errorf("%s: %w", filepath.Join(folder, path), err)
		}
		visit(path, contents)
		return nil
	})
}

// ownerOf returns the library that declares a name in the newest release that has it.
func (r *rocmHeaders) ownerOf(name string) (owner history, d header.Declaration, ok bool) {
	var newest rules.Version
	for _, folder := range sortedKeys(r.libraries) {
		for _, s := range r.libraries[folder] {
			if found, declares := s.declared[name]; declares && s.release > newest {
				owner, d, newest = r.libraries[folder], found, s.release
			}
		}
	}
	return owner, d, owner != nil
}

// mentions reports whether the code of some library's newest release has a word. Macros may declare it.
func (r *rocmHeaders) mentions(word string) bool {
	for _, h := range r.libraries {
		if h.newest().words[word] {
			return true
		}
	}
	return false
}

// dateName corrects the lifetime of a name that some snapshot has.
func (h history) dateName(name string, stated rules.Lifetime) rules.Lifetime {
	return h.date(stated, func(s *snapshot) bool { return s.words[name] })
}

// date corrects a lifetime as far as the snapshots contradict it. Between two snapshots something new gets the earliest date that is possible.
// Something removed gets the major release between them if there is one, since that is when ROCm removes names.
func (h history) date(stated rules.Lifetime, has func(*snapshot) bool) rules.Lifetime {
	first := slices.IndexFunc(h, has)
	if first < 0 {
		return stated
	}
	last := len(h) - 1
	for !has(h[last]) {
		last--
	}
	if first > 0 && (stated.Since < releaseAfter(h[first-1].release) || minorOf(stated.Since) > h[first].release) {
		stated.Since = releaseAfter(h[first-1].release)
	} else if minorOf(stated.Since) > h[first].release {
		stated.Since = h[first].release
	}
	switch {
	case last == len(h)-1 && stated.Removed <= h[last].release:
		stated.Removed = 0
	case last < len(h)-1 && (stated.Removed <= h[last].release || stated.Removed > h[last+1].release):
		if stated.Removed = h[last+1].release; majorOf(stated.Removed) > h[last].release {
			stated.Removed = majorOf(stated.Removed)
		}
	}
	return stated
}

func minorOf(v rules.Version) rules.Version { return v / 100 * 100 }
func majorOf(v rules.Version) rules.Version { return v / 10000 * 10000 }

var releases = rules.New().Releases()

// releaseAfter returns the next minor release that was shipped.
func releaseAfter(v rules.Version) rules.Version {
	for _, release := range releases {
		if minorOf(release.Version) > v && release.ShippedAs == 0 {
			return minorOf(release.Version)
		}
	}
	return minorOf(v) + 100
}
