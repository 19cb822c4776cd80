package armsim_test

import (
	"fmt"
	"log"
	"net/http"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
)

func ExampleServer_Put() {
	azure, err := armsim.Start(armsim.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer azure.Close()

	id := azure.GroupID("demo") + "/providers/Microsoft.ContainerService/managedClusters/aks"
	if err := azure.Put(id, armsim.Object{"location": "West Europe"}); err != nil {
		log.Print(err)
	}
	fmt.Println(azure.Get(id).String("properties.nodeResourceGroup"))
	// Output: MC_demo_aks_westeurope
}

func ExampleType() {
	redis := armsim.Type{
		Name:        "Microsoft.Cache/redisEnterprise",
		LongRunning: true,
		Defaults:    map[string]any{"properties.sslPort": 6380},
		Immutable:   []string{"properties.subnetId"},
		Fill: func(c *armsim.Change) {
			c.Assign("properties.hostName", c.ID.Name+".redis.cache.windows.net")
		},
		Check: func(c *armsim.Change) error {
			if !c.New.Has("properties.sku") {
				return armsim.Refuse(http.StatusBadRequest, "InvalidRequestBody", "%s needs a sku.", c.ID.Name)
			}
			return nil
		},
		Actions: map[string]armsim.Action{
			"POST listKeys": func(*armsim.Call) (armsim.Object, error) {
				return armsim.Object{"primaryKey": "simulated"}, nil
			},
		},
	}
	azure, err := armsim.Start(armsim.Options{Types: []armsim.Type{redis}})
	if err != nil {
		log.Fatal(err)
	}
	defer azure.Close()

	send := func(method, path, body string) {
		request, _ := http.NewRequest(method, azure.URL()+path+"?api-version=2024-11-01", strings.NewReader(body))
		request.Header.Set("Authorization", "Bearer "+azure.Token())
		if response, err := azure.HTTPClient().Do(request); err == nil {
			fmt.Println(response.Status)
			response.Body.Close()
		}
	}
	id := azure.GroupID("demo") + "/providers/Microsoft.Cache/redisEnterprise/sessions"
	send("PUT", azure.GroupID("demo"), `{"location": "westeurope"}`)
	send("PUT", id, `{"location": "westeurope"}`)
	send("PUT", id, `{"location": "westeurope", "properties": {"sku": {"name": "Basic"}}}`)
	send("POST", id+"/listKeys", "")
	fmt.Println(azure.Get(id).String("properties.hostName"), azure.Get(id).Int("properties.sslPort"))
	// Output:
	// 201 Created
	// 400 Bad Request
	// 201 Created
	// 200 OK
	// sessions.redis.cache.windows.net 6380
}
