package java

import (
	"strings"

	"neuroflake/internal/analysis/ir"
)

func (dialect) Setting(m *ir.Method, call *ir.Op) ir.Setting {
	owner, name := m.Link(call).Owner, m.NameOf(call)
	switch {
	case owner == "Security" && name == "setProperty":
		return ir.Setting{Name: "security property " + propertyKey(m, call), Kind: ir.OneSetting}
	case strings.HasSuffix(name, "Property"), owner == "Boolean", owner == "Integer", owner == "Long": // As in Long.getLong(key).
		return systemProperty(propertyKey(m, call))
	case strings.HasSuffix(owner, "Holder"), owner == "MDC": // All their methods work on one context.
		return ir.Setting{Name: owner, Kind: ir.OneSetting}
	}
	setting := ir.Setting{Name: owner + "." + strings.TrimPrefix(strings.TrimPrefix(name, "set"), "get"), Kind: ir.OneSetting}
	if setting.Name == "System.Properties" {
		setting.Kind = ir.AllSettings
	}
	return setting
}

const unknownKey = "?"

// propertyKey returns a call's first argument if it is a literal or a constant, or else the name of its field.
func propertyKey(m *ir.Method, call *ir.Op) string {
	args := m.Args(call)
	if len(args) == 0 {
		return unknownKey
	}
	if literal, text := constantOf(m, args[0]); literal != nil {
		return text
	}
	if key := m.Source(args[0]); key != nil && key.Kind == ir.Read {
		return m.NameOf(key)
	}
	return unknownKey
}

func systemProperty(key string) ir.Setting {
	setting := ir.Setting{Name: "system property " + key, Kind: ir.OneSetting}
	switch key {
	case unknownKey:
		setting.Kind = ir.UnknownSetting
	case "java.io.tmpdir", "user.dir", "user.home":
		setting.Kind = ir.FolderSetting
	}
	return setting
}
