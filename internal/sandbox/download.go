package sandbox

import (
	"os"
	"slices"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/engine"
)

// DownloadEnv is engine.Env for `init` and `get`, which run no provider but may need the user's
// registry tokens, git credentials and proxy. It still holds no cloud credential.
func DownloadEnv() map[string]string {
	names := []string{
		"HOME", "USERPROFILE", "APPDATA", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "NETRC", "SSH_AUTH_SOCK",
		"HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR",
		"GIT_ASKPASS", "GIT_SSH", "GIT_SSH_COMMAND", "GIT_SSL_CAINFO",
	}
	env := engine.Env()
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if slices.Contains(names, strings.ToUpper(name)) || strings.HasPrefix(name, "TF_TOKEN_") || strings.HasPrefix(name, "GIT_CONFIG") {
			env[name] = value
		}
	}
	return env
}
