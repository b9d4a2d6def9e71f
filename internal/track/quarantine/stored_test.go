package quarantine

import (
	"reflect"
	"testing"

	"neuroflake/internal/track/testreport"
)

func TestVersion1OpensWholeAndStillExcuses(t *testing.T) {
	t.Parallel()
	list, err := Load("testdata/quarantine-v1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	failure := testreport.NewFailure("", "", "java.util.concurrent.TimeoutException: no reply in 250 ms\n\tat shop.CartTest.expires(CartTest.java:31)")
	want := &Entry{Test: "shop.CartTest#expires", Module: "carts", Cases: []string{"[1]"}, File: "carts/src/test/java/shop/CartTest.java",
		Category: "TIMING", Owner: "@handle", Deadline: "2027-01-31", Added: "2027-01-04", Reason: "see SHOP-142",
		Evidence: "[1] failed 3 of 40 runs on code that also passed", Signatures: []string{failure.Signature()}}
	if len(list.Entries) != 1 || !reflect.DeepEqual(list.Entries[0], want) {
		t.Errorf("got %+v\nwant %+v", list.Entries[0], want)
	}
}

func TestVersion2OpensWhole(t *testing.T) {
	t.Parallel()
	list, err := Load("testdata/quarantine-v2.yaml")
	if err != nil {
		t.Fatal(err)
	}
	want := &Entry{Test: "shop.CartTest#expires", Category: "TIMING", Owner: "@handle", Deadline: "2027-01-31", AnyFailure: true, Signatures: []string{}}
	if len(list.Entries) != 1 || !reflect.DeepEqual(list.Entries[0], want) {
		t.Errorf("got %+v\nwant %+v", list.Entries[0], want)
	}
}
