package units

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/matrix"
	"github.com/hipshift/hipshift/transform/internal/preproc"
)

// definition is the state of a macro in some configurations.
type definition struct {
	in      matrix.Set
	defined preproc.Truth
	macro   *preproc.Macro
}

// IsROCmMacro reports whether testing a macro shows that code was written with ROCm in mind.
func IsROCmMacro(name string) bool {
	switch name {
	case "USE_ROCM", "USE_HIP", "ROCM_VERSION", "ROCM_VERSION_MAJOR", "ROCM_VERSION_MINOR", "TORCH_HIP_VERSION", "__HCC__", "__AMDGCN__", "__AMDGPU__":
		return true
	}
	return strings.HasPrefix(name, "__HIP") || strings.HasPrefix(name, "HIP_VERSION") ||
		strings.HasPrefix(name, "__gfx") || strings.HasPrefix(name, "__GFX") || strings.HasPrefix(name, "__AMDGCN_")
}

// What the functions below return in place of a macro's value.
const (
	undefined = "undefined"
	unknown   = "unknown"
	opaque    = "opaque"
)

// predefinedMacro returns how compilers and builds define a macro before any source, or nil if it is none of theirs.
func (m *Model) predefinedMacro(name string) []definition {
	if cached, ok := m.predefined.Load(name); ok {
		return cached.([]definition)
	}
	var definitions []definition
	var values []string
	if cuda := m.isCUDAMacro(name); cuda || IsROCmMacro(name) {
		for i := range m.Matrix.Configs {
			value := m.valueIn(&m.Matrix.Configs[i], name, cuda)
			n := slices.Index(values, value)
			if n < 0 {
				n, values, definitions = len(values), append(values, value), append(definitions, define(value, matrix.Set{}))
			}
			definitions[n].in.Add(i)
		}
	}
	m.predefined.Store(name, definitions)
	return definitions
}

func define(value string, in matrix.Set) definition {
	switch value {
	case undefined:
		return definition{in: in, defined: preproc.False}
	case unknown:
		return definition{in: in, defined: preproc.Unknown}
	case opaque:
		return definition{in, preproc.True, &preproc.Macro{Opaque: true}}
	}
	return definition{in, preproc.True, preproc.Value(value)}
}

func when(condition bool, value string) string {
	if condition {
		return value
	}
	return undefined
}

func (m *Model) isCUDAMacro(name string) bool {
	entry, known := m.Rules.Name(name)
	return known && entry.HIP != name && entry.Kind != rules.DeviceFunction || strings.HasPrefix(name, "__CUDA") || strings.HasPrefix(name, "__NVC")
}

func (m *Model) valueIn(c *matrix.Config, name string, cuda bool) string {
	switch {
	case c.NVIDIA && name == "__CUDA_ARCH__":
		return when(c.Device, opaque)
	case c.NVIDIA && (name == "__CUDACC__" || name == "__NVCC__"):
		return "1"
	case c.NVIDIA:
		// HIP has an NVIDIA back end, so code under __HIP_PLATFORM_NVIDIA__ is NVIDIA's too.
		return when(cuda || strings.HasPrefix(name, "__HIP_PLATFORM_NV"), unknown)
	case cuda:
		return undefined
	}
	if LooksLikeHIP(name) { // which spares USE_ROCM an index of all HIP names
		if availability, ok := m.Rules.HIPName(name); ok && !availability.Includes(c.Release.Version) {
			return undefined
		}
	}
	major, minor, _ := c.Release.HIP.Parts()
	switch name {
	case "USE_ROCM", "__HIPCC__", "__HIP__", "__HIP_PLATFORM_AMD__", "__HIP_PLATFORM_HCC__":
		return "1"
	case "__HIP_PLATFORM_NVIDIA__", "__HIP_PLATFORM_NVCC__", "__HIPCC_RTC__", "__HCC__":
		return undefined
	case "ROCM_VERSION":
		return strconv.Itoa(int(c.Release.Version))
	case "ROCM_VERSION_MAJOR":
		rocmMajor, _, _ := c.Release.Version.Parts()
		return strconv.Itoa(rocmMajor)
	case "ROCM_VERSION_MINOR":
		_, rocmMinor, _ := c.Release.Version.Parts()
		return strconv.Itoa(rocmMinor)
	case "HIP_VERSION":
		const anyBuild = 99999 // the last part is a build number in the tens of thousands
		return strconv.Itoa(major*10_000_000 + minor*100_000 + anyBuild)
	case "HIP_VERSION_MAJOR":
		return strconv.Itoa(major)
	case "HIP_VERSION_MINOR":
		return strconv.Itoa(minor)
	case "TORCH_HIP_VERSION":
		if m.Converter.IsTorch() {
			return strconv.Itoa(major*100 + minor)
		}
	case "__HIP_DEVICE_COMPILE__":
		return when(c.Device, "1")
	}
	return targetValue(c, name)
}

func targetValue(c *matrix.Config, name string) string {
	target := c.Target.Name
	switch {
	case strings.HasPrefix(name, "__AMDGCN_WAVEFRONT_SIZE") && c.Target.Wavefront != 0:
		return strconv.Itoa(c.Target.Wavefront)
	case strings.HasPrefix(name, "__AMDGCN_WAVEFRONT_SIZE"):
		return opaque
	case (name == "__AMDGCN__" || name == "__AMDGPU__") && c.Device:
		return "1"
	case !strings.HasPrefix(name, "__gfx") && !strings.HasPrefix(name, "__GFX"), c.Device && target == "":
		return unknown
	case !c.Device:
		return undefined
	}
	// gfx90a and gfx9-4-generic are of the generation __GFX9__.
	generation, _, generic := strings.Cut(target[len("gfx"):], "-")
	if !generic {
		generation = generation[:max(0, len(generation)-2)]
	}
	return when(name == "__"+strings.ReplaceAll(target, "-", "_")+"__" || name == "__GFX"+generation+"__", "1")
}

// IsSettled reports whether the compiler or the configuration says if a macro is defined.
func (m *Model) IsSettled(name string) bool {
	return m.predefinedMacro(name) != nil || slices.Contains(m.Config.Undefines, name) ||
		slices.ContainsFunc(m.Config.Defines, func(define string) bool { return define == name || strings.HasPrefix(define, name+"=") })
}

// MentionsROCm reports whether one of the words of a macro's name is the platform's.
func MentionsROCm(macro string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(macro), "_"), func(word string) bool {
		return word == "hip" || word == "rocm" || word == "amd" || word == "hipcc"
	})
}
