package tables

import (
	"path"
	"strings"

	"github.com/hipshift/hipshift/rules"
)

// updateHeaders dates ROCm's headers, and gives a CUDA header the one that hipify-perl has for it, once that exists.
func (u *updater) updateHeaders() {
	for _, library := range u.rocm.libraries {
		for _, s := range library {
			for file := range s.files {
				entry, listed := u.hipHeaders.entries[file]
				if entry.Lifetime = library.dateFile(file, entry.Lifetime); listed || entry.Lifetime != (rules.Lifetime{}) && isPublicHeader(file) {
					u.hipHeaders.entries[file] = entry
				}
			}
		}
	}
	perl := u.scripts[len(u.scripts)-1]
	for cuda, entry := range u.headers.entries {
		hip := entry.HIP
		if hip == "" && !entry.Drop && entry.Note == "" {
			hip = perl.standard[cuda]
		}
		folder, _, _ := strings.Cut(hip, "/")
		if library := u.rocm.libraries[folder]; library != nil && library.newest().files[hip] {
			entry.HIP, entry.Lifetime = hip, library.dateFile(hip, entry.Lifetime)
			u.headers.entries[cuda] = entry
		}
	}
}

func (h history) dateFile(file string, stated rules.Lifetime) rules.Lifetime {
	return h.date(stated, func(s *snapshot) bool { return s.files[file] })
}

func isPublicHeader(file string) bool {
	folder := path.Dir(file)
	return !strings.Contains(folder, "detail") && !strings.Contains(folder, "internal") && !strings.Contains(folder, "backend")
}
