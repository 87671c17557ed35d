package tables

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/tools/header"
)

var kinds = map[header.Form]rules.Kind{
	header.Function: rules.Function, header.Tag: rules.Type, header.Alias: rules.Type, header.Enumerator: rules.EnumValue, header.Macro: rules.Macro,
}

// ncclInternal matches the tags with a version, which users know by their typedefs, and the interface for network plugins.
var ncclInternal = regexp.MustCompile(`^nccl(\w+_v\d+(_t)?$|\w+_dummy|Net|CollNet|Debug)`)

// addCUDANames lists the names that the table lacks, as yet without a HIP form.
func (u *updater) addCUDANames() {
	for name, d := range u.cuda.names {
		kind := kinds[d.Form]
		if strings.Contains(name, "_VER_") {
			kind = rules.VersionMacro
		}
		if _, listed := u.names.entries[name]; !listed && !ncclInternal.MatchString(name) {
			u.names.entries[name] = rules.Name{Kind: kind, Library: d.library}
		}
	}
}

// addRCCLNames lists what only RCCL has. It spells these like NCCL's, so they are in the same table.
func (u *updater) addRCCLNames() {
	for _, s := range u.rocm.libraries["rccl"] {
		for name, d := range s.declared {
			if _, listed := u.names.entries[name]; !listed && d.Scope == "" && kinds[d.Form] != "" && strings.HasPrefix(name, "nccl") && !ncclInternal.MatchString(name) {
				u.names.entries[name] = rules.Name{Kind: kinds[d.Form], Library: "nccl"}
			}
		}
	}
}

func (u *updater) updateNames() {
	for cuda, name := range u.names.entries {
		library := u.rocm.libraries[rocmFolders[name.Library]]
		switch {
		case library == nil || name.Kind == rules.Namespace || name.Kind == rules.Guard || name.Kind == rules.VersionMacro:
		case name.Library == "nccl":
			name.HIP, name.Lifetime = cuda, library.dateName(cuda, name.Lifetime)
			if _, _, declared := u.rocm.ownerOf(cuda); !declared && !library.newest().words[cuda] && name.Removed == 0 {
				name.Since = max(name.Since, releaseAfter(library.newest().release)) // RCCL follows NCCL
			}
		case name.HIP != cuda: // the compiler itself declares many of the names that stay
			if name = u.corrected(name, library); name.HIP == "" && name.Note == "" { // a note says why a name has no HIP form
				name = u.withHIPForm(cuda, name)
			}
		}
		u.names.entries[cuda] = name
	}
}

// respelling turns a prefix of CUDA's into HIP's. The driver's has none here, since HIP's name is mostly the runtime's function.
var respelling = strings.NewReplacer(
	"cublas", "hipblas", "cufft", "hipfft", "curand", "hiprand", "cusolver", "hipsolver", "cusparse", "hipsparse", "cuda", "hip", "nvrtc", "hiprtc",
	"CUBLAS", "HIPBLAS", "CUFFT", "HIPFFT", "CURAND", "HIPRAND", "CUSOLVER", "HIPSOLVER", "CUSPARSE", "HIPSPARSE", "CUB_", "HIPCUB_", "NVRTC", "HIPRTC",
	"__nv_", "__hip_", "__NV_", "__HIP_",
)

// withHIPForm takes the name that hipify-perl writes, or else the same name with HIP's prefix, if the newest headers declare it.
func (u *updater) withHIPForm(cuda string, name rules.Name) rules.Name {
	perl := u.scripts[len(u.scripts)-1]
	for _, hip := range []string{cmp.Or(perl.standard[cuda], perl.experimental[cuda]), respelling.Replace(cuda)} {
		owner, d, ok := u.rocm.ownerOf(hip)
		if !ok || hip == cuda || !owner.newest().words[hip] || !canStandFor(name.Kind, d.Form) {
			continue
		}
		name.HIP, name.Lifetime = hip, owner.dateName(hip, u.hipNames.entries[hip].Lifetime)
		name.Typedef = u.cuda.names[cuda].Form == header.Tag && d.Form != header.Tag
		break
	}
	return name
}

func canStandFor(kind rules.Kind, form header.Form) bool {
	isFunction := kind == rules.Function || kind == rules.DeviceFunction
	isType := kind == rules.Type || kind == rules.DeviceType
	return form == header.Macro || kind == rules.Macro || isFunction == (form == header.Function) && isType == (form == header.Tag || form == header.Alias)
}

// corrected dates a name's HIP form, or takes it away if no release has it that should.
func (u *updater) corrected(name rules.Name, library history) rules.Name {
	if owner, _, ok := u.rocm.ownerOf(name.HIP); ok {
		name.Lifetime = owner.dateName(name.HIP, name.Lifetime)
	} else if hipName.MatchString(name.HIP) && name.Includes(library.newest().release) && !u.rocm.mentions(name.HIP) {
		name.HIP, name.Lifetime, name.Typedef = "", rules.Lifetime{}, false
	}
	return name
}

var hipName = regexp.MustCompile(`^(__)?(hip|HIP)\w+$`)

// updateHIPNames dates the names that no CUDA name becomes, if some release lacks them.
func (u *updater) updateHIPNames() {
	served := map[string]bool{}
	for _, name := range u.names.entries {
		served[name.HIP] = true
	}
	candidates := map[string]bool{}
	for _, library := range u.rocm.libraries {
		for _, s := range library {
			for name, d := range s.declared {
				candidates[name] = candidates[name] || hipName.MatchString(name) && !strings.HasPrefix(name, "_") && d.Form != header.Variable && !isEmptyMacro(d)
			}
		}
	}
	for name, isPublic := range candidates {
		entry, listed := u.hipNames.entries[name]
		if !listed && (!isPublic || served[name]) || entry.Member {
			continue
		}
		owner, _, _ := u.rocm.ownerOf(name)
		if entry.Lifetime = owner.dateName(name, entry.Lifetime); !listed && entry.Lifetime == (rules.Lifetime{}) {
			continue
		}
		if entry.Removed != 0 && entry.Use == "" && entry.Note == "" {
			entry.Note = u.successorOf(name)
		}
		u.hipNames.entries[name] = entry
	}
}

// successorOf returns advice for the names that went with hipBLAS's first API. It is no `use`, since the types differ before ROCm 7.
func (u *updater) successorOf(removed string) string {
	successor := strings.NewReplacer("_v2", "", "HIPBLAS_R_16B", "HIP_R_16BF", "HIPBLAS_C_16B", "HIP_C_16BF", "HIPBLAS_R_", "HIP_R_", "HIPBLAS_C_", "HIP_C_").Replace(removed)
	if successor == removed || !u.rocm.mentions(successor) {
		return ""
	}
	return "use " + successor + ", with -DHIPBLAS_V2 before 7.0"
}

// updateCUBNames lists the names of CUB and hipCUB that some or all releases lack.
func (u *updater) updateCUBNames() {
	library := u.rocm.libraries["hipcub"]
	if library == nil {
		return
	}
	for _, name := range sortedKeys(u.cuda.cub) {
		class, member, isMember := strings.Cut(name, "::")
		has := func(s *snapshot) bool { return s.words[name] }
		if isMember {
			has = func(s *snapshot) bool { return s.declared[name].Name == member }
		}
		entry := u.cubNames.entries[name]
		entry.Lifetime = library.date(entry.Lifetime, has)
		entry.Absent = !has(library.newest()) && entry.Removed == 0
		cameWithItsClass := u.cubNames.entries[class].Absent || !entry.Absent && entry.Removed == 0 && entry.Since <= u.cubNames.entries[class].Since
		if u.cubNames.entries[name] = entry; entry == (rules.CUBName{}) || isMember && cameWithItsClass {
			delete(u.cubNames.entries, name)
		}
	}
}
