package armsim

import (
	"slices"

	"github.com/google/uuid"
)

const (
	network          = "properties.networkProfile."
	networkPlugin    = network + "networkPlugin"
	pluginMode       = network + "networkPluginMode"
	balancerSKU      = network + "loadBalancerSku"
	networkDataplane = network + "networkDataplane"
)

func fillClusterNetwork(c *Change) {
	cluster := c.New
	cluster.dropEmpty(network+"networkMode", pluginMode, podRange, network+"podCidrs")
	switch {
	case c.Old != nil:
		c.keep(networkPlugin, pluginMode)
	case !cluster.Has(networkPlugin):
		cluster.Set(networkPlugin, "azure")
		cluster.Default(pluginMode, "overlay")
	case cluster.is(networkPlugin, "azure"):
		cluster.Default("properties.windowsProfile.adminUsername", "azureuser")
	}
	if cluster.Has("properties.windowsProfile") {
		c.Default("properties.windowsProfile.enableCSIProxy", true)
	}

	if cluster.is(networkPlugin, "azure") {
		c.Default(networkDataplane, "azure")
	}
	if hasCilium(cluster) {
		cluster.Default(network+"networkPolicy", "cilium")
	}
	c.Default(network+"networkPolicy", "none")
	c.Default(balancerSKU, "standard")
	c.Default(network+"outboundType", "loadBalancer")
	c.Default(network+"ipFamilies", []string{"IPv4"})
	c.Default(network+"dnsServiceIP", "10.0.0.10")
	fillRange(c, serviceRange, "10.0.0.0/16")
	if isKubenet(cluster) || isOverlay(cluster) {
		fillRange(c, podRange, "10.244.0.0/16")
	}
	fillOutbound(c)
	fillNoProxy(c)
}

func isOverlay(cluster Object) bool { return cluster.is(pluginMode, "overlay") }

func isKubenet(cluster Object) bool { return cluster.is(networkPlugin, "kubenet") }

func hasCilium(cluster Object) bool { return cluster.is(networkDataplane, "cilium") }

// hasFlatNetwork reports whether a pool's pods take their addresses from the nodes' subnet.
func hasFlatNetwork(cluster, pool Object) bool {
	return cluster.is(networkPlugin, "azure") && !isOverlay(cluster) && !pool.Has(podSubnet)
}

// fillRange keeps an address range and its plural, which starts with it, in step.
func fillRange(c *Change, path, standard string) {
	if ranges := c.New.Strings(path + "s"); len(ranges) > 0 {
		standard = ranges[0]
	}
	c.Default(path, standard)
	c.keep(path + "s")
	if (c.Old == nil || c.Old.String(path) != c.New.String(path)) && !slices.Contains(c.New.Strings(path+"s"), c.New.String(path)) {
		ranges := c.New.Strings(path + "s")
		c.New.Set(path+"s", append([]string{c.New.String(path)}, ranges[min(1, len(ranges)):]...))
	}
}

func fillOutbound(c *Change) {
	const balancer, gateway = network + "loadBalancerProfile", network + "natGatewayProfile"
	cluster := c.New
	c.keep(balancer, gateway)
	if cluster.is(balancerSKU, "standard") {
		if c.Old.is(balancerSKU, "basic") && !cluster.Has(balancer) {
			cluster.Set(balancer, Object{"backendPoolType": "nodeIPConfiguration", "managedOutboundIPs": Object{"count": 1}})
		}
		c.Default(balancer+".backendPoolType", "nodeIPConfiguration")
		cluster.respell(balancer+".backendPoolType", "nodeIPConfiguration", "nodeIP")
	}
	switch {
	case cluster.is(network+"outboundType", "managedNATGateway"):
		c.Default(gateway+".managedOutboundIPProfile.count", 1)
		c.Default(gateway+".idleTimeoutInMinutes", 4)
	case !cluster.is(network+"outboundType", "loadBalancer") || !cluster.is(balancerSKU, "standard"):
	case cluster.Has(balancer + ".outboundIPs.publicIPs"):
		cluster.Set(balancer+".effectiveOutboundIPs", cluster.Get(balancer+".outboundIPs.publicIPs"))
	case !cluster.Has(balancer + ".outboundIPPrefixes.publicIPPrefixes"):
		c.Default(balancer+".managedOutboundIPs.count", 1)
		c.keep(balancer + ".effectiveOutboundIPs")
		if count := min(cluster.Int(balancer+".managedOutboundIPs.count"), maxOutboundIPs); count > 0 {
			addresses := cluster.Objects(balancer + ".effectiveOutboundIPs")
			for len(addresses) < count {
				addresses = append(addresses, Object{"id": nodeGroup(c.ID, cluster).Child(publicIPType, uuid.NewString()).String()})
			}
			cluster.Set(balancer+".effectiveOutboundIPs", addresses[:count])
		}
	}
}

const maxOutboundIPs = 100

func fillNoProxy(c *Change) {
	proxy := c.New.Object("properties.httpProxyConfig")
	if len(proxy) == 0 {
		return
	}
	// The two addresses are the platform's own, which nodes must reach directly.
	effective := append(proxy.Strings("noProxy"), "localhost", "127.0.0.1", "168.63.129.16", "169.254.169.254", "konnectivity",
		c.New.String("properties.fqdn"), c.New.String(podRange), c.New.String(serviceRange))
	if subnet, err := ParseID(c.New.String("properties.agentPoolProfiles.0.vnetSubnetID")); err == nil {
		effective = append(effective, c.Store.Get(subnet.Parent()).Strings("properties.addressSpace.addressPrefixes")...)
	}
	slices.Sort(effective)
	proxy.Set("effectiveNoProxy", slices.DeleteFunc(slices.Compact(effective), func(entry string) bool { return entry == "" }))
}
