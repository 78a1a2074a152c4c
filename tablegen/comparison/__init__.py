"""One verdict on two methods, from independent or paired runs."""
