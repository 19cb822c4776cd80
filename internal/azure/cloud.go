package azure

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
)

// findCloud picks the cloud as the provider does: by metadata host, else by name.
func findCloud(ctx context.Context, env Environment, transport *http.Client) (cloud.Configuration, error) {
	if host := env("ARM_METADATA_HOSTNAME"); host != "" {
		found, err := readMetadata(ctx, host, transport)
		if err != nil {
			return found, fmt.Errorf("ARM_METADATA_HOSTNAME is %q, but its endpoints cannot be read: %w; correct it, or unset it for public Azure", host, err)
		}
		return found, nil
	}
	switch name := env("ARM_ENVIRONMENT"); strings.ToLower(name) {
	case "", "public", "global":
		return cloud.AzurePublic, nil
	case "usgovernment", "usgovernmentl4", "usgovernmentl5", "dod":
		return cloud.AzureGovernment, nil
	case "china":
		return cloud.AzureChina, nil
	default:
		return cloud.Configuration{}, fmt.Errorf("ARM_ENVIRONMENT is %q; use public, usgovernment or china, or set ARM_METADATA_HOSTNAME", name)
	}
}

func readMetadata(ctx context.Context, host string, transport *http.Client) (cloud.Configuration, error) {
	var none cloud.Configuration
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "https://"+host+"/metadata/endpoints?api-version=2022-09-01", nil)
	if err != nil {
		return none, err
	}
	response, err := transport.Do(request)
	if err != nil {
		return none, err
	}
	defer response.Body.Close()
	var metadata struct {
		ResourceManager string
		Authentication  struct {
			LoginEndpoint string
			Audiences     []string
		}
	}
	err = json.NewDecoder(response.Body).Decode(&metadata)
	if err != nil || metadata.ResourceManager == "" || metadata.Authentication.LoginEndpoint == "" {
		return none, fmt.Errorf("the answer (%s) does not describe a cloud", response.Status)
	}
	service := cloud.ServiceConfiguration{Endpoint: metadata.ResourceManager, Audience: metadata.ResourceManager}
	if audiences := metadata.Authentication.Audiences; len(audiences) > 0 {
		service.Audience = audiences[0]
	}
	return cloud.Configuration{
		ActiveDirectoryAuthorityHost: metadata.Authentication.LoginEndpoint,
		Services:                     map[cloud.ServiceName]cloud.ServiceConfiguration{cloud.ResourceManager: service},
	}, nil
}

// newTransport honours SSL_CERT_FILE on every system, where Go alone does so only on Linux.
func newTransport(env Environment) (*http.Client, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 64
	if path := env("SSL_CERT_FILE"); path != "" {
		certificates, err := env.file("SSL_CERT_FILE")
		if err != nil {
			return nil, err
		}
		roots, err := x509.SystemCertPool()
		if err != nil {
			roots = x509.NewCertPool()
		}
		if !roots.AppendCertsFromPEM(certificates) {
			return nil, fmt.Errorf("SSL_CERT_FILE names %s, which holds no PEM certificate", path)
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
	}
	return &http.Client{Transport: transport}, nil
}
