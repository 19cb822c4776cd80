package armsim

import "strings"

// fillSecurityGroup adds the rules that every security group has.
func fillSecurityGroup(c *Change) {
	assignResourceGUID(c)
	rule := func(name, direction string, priority int, source, destination, description string) Object {
		access, _, _ := strings.Cut(description, " ")
		body := Object{
			"name": name, "id": c.ID.String() + "/defaultSecurityRules/" + name, "type": securityGroupType + "/defaultSecurityRules",
			"properties": Object{
				"provisioningState": "Succeeded", "description": description, "access": access, "direction": direction, "priority": priority,
				"protocol": "*", "sourcePortRange": "*", "destinationPortRange": "*",
				"sourceAddressPrefix": source, "destinationAddressPrefix": destination,
			},
		}
		fillRuleLists(body)
		return body
	}
	c.Assign("properties.defaultSecurityRules", []Object{
		rule("AllowVnetInBound", "Inbound", 65000, "VirtualNetwork", "VirtualNetwork", "Allow inbound traffic from all VMs in VNET"),
		rule("AllowAzureLoadBalancerInBound", "Inbound", 65001, "AzureLoadBalancer", "*", "Allow inbound traffic from azure load balancer"),
		rule("DenyAllInBound", "Inbound", 65500, "*", "*", "Deny all inbound traffic"),
		rule("AllowVnetOutBound", "Outbound", 65000, "VirtualNetwork", "VirtualNetwork", "Allow outbound traffic from all VMs to all VMs in VNET"),
		rule("AllowInternetOutBound", "Outbound", 65001, "*", "Internet", "Allow outbound traffic from all VMs to Internet"),
		rule("DenyAllOutBound", "Outbound", 65500, "*", "*", "Deny all outbound traffic"),
	})
}

func fillRuleLists(rule Object) {
	for _, list := range []string{"sourcePortRanges", "destinationPortRanges", "sourceAddressPrefixes", "destinationAddressPrefixes"} {
		rule.Default("properties."+list, []string{})
	}
}
