"""The conversations that agents keep by themselves: browsing, previewing, copying and refreshing."""
