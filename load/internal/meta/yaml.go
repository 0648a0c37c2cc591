package meta

import (
	"bytes"
	"strings"

	"go.yaml.in/yaml/v3"
)

// ParseYAML reads the metadata of a listing, or the note of code object 2.
func ParseYAML(text []byte) (Metadata, error) {
	var m Metadata
	var tree yaml.Node
	err := yaml.Unmarshal(text, &tree)
	if err != nil && bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) && yaml.Unmarshal([]byte(tightenFlow(string(text))), &tree) == nil {
		err = nil
	}
	if err != nil || tree.IsZero() {
		return m, err
	}
	if err := tree.Decode(&m); err != nil || len(m.Kernels)+len(m.Pipelines) > 0 {
		return m, err
	}
	var old oldMetadata
	err = tree.Decode(&old)
	m.Kernels = old.kernels()
	return m, err
}

// oldMetadata is that of code object 2.
type oldMetadata struct {
	Kernels []struct {
		Name  string `yaml:"Name"`
		Attrs struct {
			GroupShape []int `yaml:"ReqdWorkGroupSize"`
		} `yaml:"Attrs"`
		Args []struct {
			Name  string `yaml:"Name"`
			Type  string `yaml:"TypeName"`
			Kind  string `yaml:"ValueKind"`
			Size  int    `yaml:"Size"`
			Align int    `yaml:"Align"`
		} `yaml:"Args"`
		Props struct {
			KernargBytes int `yaml:"KernargSegmentSize"`
			VGPRs        int `yaml:"NumVGPRs"`
			SGPRs        int `yaml:"NumSGPRs"`
			MaxGroupSize int `yaml:"MaxFlatWorkGroupSize"`
		} `yaml:"CodeProps"`
	} `yaml:"Kernels"`
}

func (m *oldMetadata) kernels() (list []Kernel) {
	for _, old := range m.Kernels {
		k := Kernel{
			Name: old.Name, GroupShape: old.Attrs.GroupShape, KernargBytes: old.Props.KernargBytes,
			VGPRs: old.Props.VGPRs, SGPRs: old.Props.SGPRs, MaxGroupSize: old.Props.MaxGroupSize,
		}
		offset := 0
		for _, arg := range old.Args {
			align := max(arg.Align, 1)
			offset = (offset + align - 1) / align * align
			k.Args = append(k.Args, Arg{Name: arg.Name, Type: arg.Type, Kind: snakeCase(arg.Kind), Offset: offset, Size: arg.Size})
			offset += arg.Size
		}
		list = append(list, k)
	}
	return list
}

// snakeCase turns "HiddenGlobalOffsetX" into "hidden_global_offset_x".
func snakeCase(s string) string {
	var b []byte
	for i := range len(s) {
		if s[i] >= 'A' && s[i] <= 'Z' && i > 0 {
			b = append(b, '_')
		}
		b = append(b, s[i])
	}
	return strings.ToLower(string(b))
}
