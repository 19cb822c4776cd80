package armsim

func init() {
	register(Type{
		Name:        "Microsoft.KubernetesConfiguration/extensions",
		LongRunning: true,
		Defaults: map[string]any{
			"properties.releaseTrain":            "Stable",
			"properties.autoUpgradeMinorVersion": true,
		},
		Secrets: []string{"properties.configurationProtectedSettings"},
		Fill: func(c *Change) {
			if !c.New.Has("properties.scope.namespace") {
				c.Default("properties.scope.cluster.releaseNamespace", c.ID.Name+"-system")
			}
			c.Assign("properties.aksAssignedIdentity.principalId", stableGUID("extension", c.ID.String()))
			c.Default("properties.currentVersion", "1.0.0")
			if c.New.Has("properties.version") {
				c.New.Set("properties.currentVersion", c.New.String("properties.version"))
			}
		},
	}, Type{
		Name:        "Microsoft.KubernetesConfiguration/fluxConfigurations",
		LongRunning: true,
		Secrets:     []string{"properties.configurationProtectedSettings"},
		Fill: func(c *Change) {
			for name, kustomization := range c.New.Object("properties.kustomizations") {
				if body := asObject(kustomization); body != nil {
					body["name"] = name
				}
			}
		},
	})
}
