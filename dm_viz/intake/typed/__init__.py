"""Problems as papers, slides and chats print them: data in some notation, with prose around it."""
