package kube

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/tools/clientcmd"
)

func FuzzLoadConfig(f *testing.F) {
	const credential = "cGxhbnRlZA=="
	for _, user := range []string{
		"token: " + credential, "tokenFile: token", "auth-provider: {name: azure}", "username: a, password: " + credential,
		"client-certificate-data: YQ==, client-key-data: " + credential,
		"exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: kubelogin, args: [get-token]}",
	} {
		f.Add([]byte("clusters:\n- name: c\n  cluster: &c {server: \"https://127.0.0.1:1\", certificate-authority-data: YQ==}\n" +
			"contexts: [{name: a, context: {cluster: c, user: u}}]\nusers: [{name: u, user: {" + user + "}}]\n"))
	}
	f.Add([]byte(`{"current-context": "a", "contexts": [{"name": "a"}, {"name": "b", "context": null}]}`))
	path := filepath.Join(f.TempDir(), "config")
	f.Fuzz(func(t *testing.T, text []byte) {
		file, unreadable := clientcmd.Load(text)
		if unreadable == nil {
			for _, named := range clientcmd.GetConfigFileReferences(file) {
				if *named != "" && !filepath.IsLocal(*named) {
					t.Skip("it names a file outside the test's folder")
				}
			}
		}
		config, context, err := loadConfig(text, path)
		if err != nil {
			require.ErrorContains(t, err, path)
			require.False(t, unreadable != nil && strings.Contains(err.Error(), credential), err)
			return
		}
		require.Equal(t, file.Clusters[file.Contexts[context].Cluster].Server != "", config.Host != "", "the cluster is the file's own")
		require.Nil(t, config.AuthProvider)
	})
}
