"""The court's values as Discord messages. Nothing here touches the network."""
