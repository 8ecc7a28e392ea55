export const openDialogs = () => document.querySelectorAll('.mantine-Modal-content').length;
